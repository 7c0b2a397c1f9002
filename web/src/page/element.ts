/** `<gistlet-summary for="id">`: a button that summarizes another element's text. */
import { diagnoseRequest } from "./availability";
import { downloads } from "./configure";
import { buildView, type View } from "./element-view";
import { summarizeLongStreaming } from "./long";
import { type CoreOptions, canonicalize, readCoreOptions } from "./options";
import { states } from "./summarizer";
import { nextTask } from "./tasks";

const OPTION_ATTRIBUTES = {
  type: "type",
  length: "length",
  preference: "preference",
  outputLanguage: "output-language",
};

function readOptions(element: Element): CoreOptions {
  const given = Object.entries(OPTION_ATTRIBUTES).map(([name, attribute]) => [
    name,
    element.getAttribute(attribute) ?? undefined,
  ]);
  return canonicalize(readCoreOptions({ ...Object.fromEntries(given), format: "plain-text" }));
}

function readSource(element: Element): string {
  const id = element.getAttribute("for") ?? "";
  const source = (element.getRootNode() as Document).getElementById(id);
  if (!source) throw new Error(`No element has the id "${id}" that the "for" attribute names.`);
  // biome-ignore lint/performance/useDomNodeTextContent: a reader sees paragraphs, and no scripts or hidden text.
  const text = source instanceof HTMLTextAreaElement ? source.value : source.innerText;
  if (!text.trim()) throw new Error("There is no text to summarize.");
  return text;
}

async function downloadSize(element: Element): Promise<number> {
  const { unavailableReason, missingBytes } = await diagnoseRequest(readOptions(element));
  if (unavailableReason) throw new Error(unavailableReason);
  return missingBytes;
}

async function summarize(element: Element, view: View, signal: AbortSignal): Promise<void> {
  const text = readSource(element);
  const options = readOptions(element);
  const context = element.getAttribute("context") ?? "";
  const summarizer = await Summarizer.create({
    ...options,
    signal,
    monitor(monitor) {
      monitor.ondownloadprogress = ({ loaded }) => {
        if (loaded > 0 && loaded < 1) view.showWork("downloading", loaded);
        else view.showWork("summarizing");
      };
    },
  });
  // For a text that the browser's own summarizer takes whole, nothing of ours need be downloaded.
  const nativeTakesIt =
    states.get(summarizer)?.server === "native" &&
    (await summarizer.measureInputUsage(text, { context })) <= summarizer.inputQuota;
  const stream = nativeTakesIt
    ? summarizer.summarizeStreaming(text, { context })
    : summarizeLongStreaming(summarizer, text, {
        context,
        onProgress: ({ done, total }: { done: number; total: number }) =>
          view.showWork("summarizing", done / total),
      });
  let summary = "";
  for await (const piece of stream) {
    summary += piece;
    view.showSummary(summary, options.type === "key-points");
  }
}

/** The class is made on demand, because a server-side import has no `HTMLElement` to extend. */
export function defineSummaryElement(): void {
  class SummaryElement extends HTMLElement {
    static observedAttributes = ["label", ...Object.values(OPTION_ATTRIBUTES)];

    readonly #view = buildView(this, () => (this.#run ? this.#run.abort() : this.#start()));
    #run?: AbortController;
    #latestCheck?: object;

    connectedCallback(): void {
      downloads.addEventListener("change", this.#check);
      this.#check();
    }

    disconnectedCallback(): void {
      downloads.removeEventListener("change", this.#check);
      this.#run?.abort();
    }

    attributeChangedCallback(): void {
      this.#check();
    }

    readonly #check = async (): Promise<void> => {
      const check = {};
      this.#latestCheck = check;
      // The script that loaded Gistlet may be about to configure it.
      await nextTask();
      if (check !== this.#latestCheck || !this.isConnected) return;
      const outcome = await downloadSize(this).catch((error: Error) => error);
      if (check === this.#latestCheck) this.#view.showOffer(outcome);
    };

    async #start(): Promise<void> {
      const run = new AbortController();
      this.#run = run;
      this.#view.showSummary("", false);
      this.#view.showWork("summarizing");
      try {
        await summarize(this, this.#view, run.signal);
        this.#view.showEnd("done");
      } catch (error) {
        this.#view.showEnd(run.signal.aborted ? "stopped" : (error as Error));
      } finally {
        // The creation signal also destroys the summarizer.
        run.abort();
        this.#run = undefined;
        this.#check();
      }
    }
  }
  // An extension's content script has no registry.
  customElements?.define("gistlet-summary", SummaryElement);
}
