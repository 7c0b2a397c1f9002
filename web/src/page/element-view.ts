/** What `<gistlet-summary>` shows. Built without markup or inline styles, so a strict policy allows it. */

const STYLES = `:host{display:block}
:host([hidden]),[hidden]{display:none}
button{font:inherit;padding:.4em .9em;cursor:pointer}
small{font-size:.85em}
progress{margin-inline:.75em 0;vertical-align:middle}
[role=status]{margin-inline:.75em 0;font-size:.9em}
.quiet{position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)}
p,ul{margin-block:.75em 0;overflow-wrap:anywhere}
ul{padding-inline-start:1.25em}`;

const WORK = { downloading: "Downloading the model…", summarizing: "Summarizing…" };
const BULLET = /^[*•-] /;

export interface View {
  /** The bytes that a click would download (NaN when unknown), or why no summary can be made. */
  showOffer(offer: number | Error): void;
  showWork(work: keyof typeof WORK, fraction?: number): void;
  showSummary(summary: string, asList: boolean): void;
  showEnd(end: "done" | "stopped" | Error): void;
}

function create<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, part: string, text = "") {
  const element = document.createElement(tag);
  element.part.add(part);
  element.textContent = text;
  return element;
}

function describeSize(bytes: number): string {
  if (Number.isNaN(bytes)) return " (downloads a model)";
  return bytes ? ` (${Math.ceil(bytes / 1e6)} MB download)` : "";
}

export function buildView(host: HTMLElement, onClick: () => void): View {
  const button = create("button", "button");
  const size = create("small", "size");
  const progress = create("progress", "progress");
  const status = create("span", "status");
  const output = create("div", "summary");
  let working = false;
  let refusal = "";

  function showButton(): void {
    if (working) button.replaceChildren(host.getAttribute("stop-label") ?? "Stop");
    else button.replaceChildren(host.getAttribute("label") ?? "Summarize", size);
    progress.hidden = !working;
    // A screen reader waits for the whole summary, and then reads it once.
    output.ariaBusy = `${working}`;
  }

  function showStatus(text: string, quiet = false): void {
    if (status.textContent !== text) status.textContent = text;
    status.classList.toggle("quiet", quiet);
  }

  const styles = new CSSStyleSheet();
  styles.replaceSync(STYLES);
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [styles];
  root.append(button, progress, status, output);
  button.type = "button";
  button.onclick = onClick;
  status.role = "status";
  output.ariaLive = "polite";
  output.dir = "auto";
  showButton();

  return {
    showOffer(offer) {
      const refused = typeof offer !== "number";
      size.textContent = refused ? "" : describeSize(offer);
      if (refused || status.textContent === refusal) showStatus(refused ? offer.message : "");
      refusal = refused ? offer.message : "";
      showButton();
    },
    showWork(work, fraction) {
      working = true;
      progress.ariaLabel = WORK[work];
      if (fraction) progress.value = fraction;
      else progress.removeAttribute("value");
      showStatus(WORK[work]);
      showButton();
    },
    showSummary(summary, asList) {
      const lines = summary.split("\n").filter((line) => line.trim());
      const blocks = lines.map((line) =>
        asList ? create("li", "point", line.replace(BULLET, "")) : create("p", "paragraph", line),
      );
      const list = create("ul", "list");
      list.append(...(asList ? blocks : []));
      output.replaceChildren(...(asList ? [list] : blocks));
    },
    showEnd(end) {
      working = false;
      if (end === "done") showStatus("Summary ready.", true);
      else showStatus(end === "stopped" ? "Stopped." : end.message);
      showButton();
    },
  };
}
