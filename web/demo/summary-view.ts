/** The summary, with each sentence tied to its passages in the text. */
import type { Explanation } from "../types/index";
import { byId, make } from "./dom";
import { lightUp, source } from "./source-view";

const BULLET = /^[*•-] /;

const view = byId("summary");
const evidence = byId("evidence");

export function clearEvidence(): void {
  evidence.hidden = true;
  lightUp([]);
}

function sentenceElement(text: string, { passages }: Explanation): HTMLElement {
  const element = make("span", "sentence", text);
  element.tabIndex = 0;
  element.setAttribute("aria-describedby", "evidence");
  element.onfocus = element.onpointerenter = () => {
    if (element.ariaCurrent === "true") return;
    for (const other of view.querySelectorAll(".sentence")) other.ariaCurrent = `${other === element}`;
    const quotes = passages.map(({ start, end }) => source.value.slice(start, end));
    byId("evidence-text").textContent = quotes.join(" … ") || "No passage matches this sentence's words.";
    evidence.hidden = false;
    lightUp(passages);
  };
  return element;
}

/** Markdown is shown as its source, exactly as the API returns it. */
export function showSummary(summary: string, markdown: boolean, explanations: Explanation[] = []): void {
  clearEvidence();
  view.classList.toggle("markdown", markdown);
  view.replaceChildren();
  for (const { 0: line, index } of summary.matchAll(/.+/g)) {
    const bullet = markdown ? undefined : line.match(BULLET)?.[0];
    const paragraph = make("p", bullet ? "point" : "");
    const lineEnd = index + line.length;
    let position = index + (bullet?.length ?? 0);
    for (const explanation of explanations.filter(({ start, end }) => start < lineEnd && end > index)) {
      const start = Math.max(explanation.start, position);
      const end = Math.min(explanation.end, lineEnd);
      paragraph.append(
        summary.slice(position, start),
        sentenceElement(summary.slice(start, end), explanation),
      );
      position = end;
    }
    paragraph.append(summary.slice(position, lineEnd));
    view.append(paragraph);
  }
  view.querySelector(".sentence")?.dispatchEvent(new Event("pointerenter"));
}
