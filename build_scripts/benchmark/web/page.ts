/** The benchmark's page. Each action is timed here, where a visitor would feel it. */

import type {} from "../../../web/types/index";
import {
  BASELINE_WORKER,
  type FromBaseline,
  type Prompt,
  SPANS,
  type Span,
  type Target,
  type ToBaseline,
} from "./messages";

type Action = (onOutput: () => void) => Promise<string>;

let summarizer: Summarizer;
let baseline: Worker;

const nextTask = () => new Promise((resolve) => setTimeout(resolve));

async function timed(action: Action) {
  await nextTask(); // receiving the text from the driver is not the product's work
  const longTasks: PerformanceEntry[] = [];
  const observer = new PerformanceObserver((list) => longTasks.push(...list.getEntries()));
  observer.observe({ type: "longtask" });
  const start = performance.now();
  const elapsed = () => (performance.now() - start) / 1000;
  const outputs: number[] = [];
  const text = await action(() => outputs.push(elapsed()));
  const seconds = elapsed();
  await nextTask();
  longTasks.push(...observer.takeRecords());
  observer.disconnect();
  const blocks = longTasks.filter((task) => task.startTime >= start).map((task) => task.duration);
  return { text, seconds, outputs, longest_block: Math.max(0, ...blocks) };
}

function askBaseline(message: ToBaseline): Action {
  return (onOutput) =>
    new Promise((resolve, reject) => {
      baseline.onerror = (event) => reject(new Error(event.message));
      baseline.onmessage = ({ data }: MessageEvent<FromBaseline>) => {
        if (data === "token") onOutput();
        else if ("error" in data) reject(new Error(data.error));
        else resolve(data.text);
      };
      baseline.postMessage(message);
    });
}

function load(target: Target) {
  const { system, device, threads } = target;
  return timed(async (onOutput) => {
    if (system === "plain" || system === "stock") {
      baseline = new Worker(`${system}.js`, { type: "module", name: BASELINE_WORKER });
      return askBaseline({ load: target })(onOutput);
    }
    Gistlet.configure({ native: false, requireActivation: false, workerUrl: "timed.js", device, threads });
    summarizer = await Summarizer.create(system === "speed" ? { preference: "speed" } : {});
    return "";
  });
}

async function summarize({ text, long }: { text: string; long: boolean }) {
  const timing = await timed(async (onOutput) => {
    const stream = long
      ? Gistlet.summarizeLongStreaming(summarizer, text)
      : summarizer.summarizeStreaming(text);
    let summary = "";
    for await (const piece of stream) {
      onOutput();
      summary += piece;
    }
    return summary;
  });
  const channel = new BroadcastChannel(SPANS);
  const spans = await new Promise<Span[]>((resolve) => {
    channel.onmessage = ({ data }) => resolve(data);
    channel.postMessage(null);
  });
  channel.close();
  return { ...timing, spans };
}

const write = (prompt: Prompt) => timed(askBaseline({ write: prompt }));

Object.assign(window, { actions: { load, summarize, write } });
