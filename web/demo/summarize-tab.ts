/** Runs one summary at a time, from the download to the lit-up passages. */
import { Activity, byId } from "./dom";
import { form, readForm } from "./options-form";
import { refreshOutlook, showUsage } from "./outlook";
import { setUpSource, source } from "./source-view";
import { showSummary } from "./summary-view";
import { clearTree, showLevel } from "./tree-view";

const activity = new Activity("summary");
const button = byId("run");

let running: AbortController | undefined;

function clearResult(): void {
  showSummary("", false);
  clearTree();
  activity.resting("");
}

function showDownload({ loaded }: ProgressEvent): void {
  if (loaded > 0 && loaded < 1) activity.working(`Downloading, ${Math.floor(loaded * 100)}%`, loaded);
  else activity.working("Starting…");
}

async function summarize(signal: AbortSignal): Promise<void> {
  const text = source.value;
  if (!text.trim()) throw new Error("There is no text yet. Paste one, or pick a sample.");
  const { creation, call } = readForm();
  const summarizer = await Summarizer.create({
    ...creation,
    signal,
    monitor: (monitor) => monitor.addEventListener("downloadprogress", showDownload),
  });
  refreshOutlook();

  const started = performance.now();
  activity.working("Summarizing…");
  const usage = await summarizer.measureInputUsage(text, call);
  showUsage(usage, summarizer.inputQuota);
  const stream =
    usage <= summarizer.inputQuota && !call.chunkSize
      ? summarizer.summarizeStreaming(text, call)
      : Gistlet.summarizeLongStreaming(summarizer, text, {
          ...call,
          onProgress(progress) {
            activity.working("Summarizing in parts…", progress.done / progress.total);
            showLevel(progress);
          },
        });
  const markdown = summarizer.format === "markdown";
  let summary = "";
  for await (const piece of stream) {
    summary += piece;
    showSummary(summary, markdown);
  }
  const seconds = (performance.now() - started) / 1000;
  showSummary(summary, markdown, await Gistlet.explain(summary, text, { signal }));
  activity.resting(`Done in ${seconds.toFixed(1)} s`);
}

async function run(): Promise<void> {
  running = new AbortController();
  button.textContent = "Stop";
  clearResult();
  activity.working("Starting…");
  byId("summary").ariaBusy = "true";
  byId("summary-title").scrollIntoView({ block: "nearest" });
  try {
    await summarize(running.signal);
  } catch (error) {
    activity.failed(error);
  } finally {
    // The creation signal also destroys the summarizer.
    running.abort();
    running = undefined;
    button.textContent = "Summarize";
    byId("summary").ariaBusy = "false";
    refreshOutlook();
  }
}

export function setUpSummarizeTab(): void {
  const applyForm = () => {
    Gistlet.configure(readForm().settings);
    refreshOutlook();
  };
  setUpSource();
  applyForm();
  form.oninput = applyForm;
  form.onsubmit = (event) => {
    event.preventDefault();
    if (running) running.abort();
    else run();
  };
  // A summary and its offsets belong to the text they were made from.
  source.addEventListener("input", () => {
    running?.abort();
    clearResult();
    refreshOutlook();
  });
  source.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  };
}
