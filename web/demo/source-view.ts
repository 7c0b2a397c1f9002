/** The text to summarize, and the passages lit up in it. */
import type { Span } from "../types/index";
import { byId, make } from "./dom";
import { acceptFiles, fetchSample, readTextFile } from "./files";

export const source = byId<HTMLTextAreaElement>("source");

// A textarea cannot hold marks, so they go in an invisible copy of its text, laid out behind it.
const mirror = byId("source-mirror");
const problem = byId("source-problem");

/** Passages come in the text's order and do not overlap. */
export function lightUp(passages: Span[]): void {
  const text = source.value;
  mirror.replaceChildren();
  if (!passages.length) return;
  let position = 0;
  for (const { start, end } of passages) {
    mirror.append(text.slice(position, start), make("mark", "", text.slice(start, end)));
    position = end;
  }
  mirror.append(`${text.slice(position)}\n`);

  const { offsetTop, offsetHeight } = mirror.firstElementChild as HTMLElement;
  const inView =
    offsetTop >= source.scrollTop && offsetTop + offsetHeight <= source.scrollTop + source.clientHeight;
  if (!inView) source.scrollTop = offsetTop - source.clientHeight / 4;
  mirror.scrollTop = source.scrollTop;
}

/** A sample that fits the quota brings a part size, to show how a longer text is handled. */
async function load(text: Promise<string>, chunkSize = ""): Promise<void> {
  try {
    source.value = await text;
    source.scrollTop = 0;
    source.dispatchEvent(new Event("input"));
    source.dataset.chunkSize = chunkSize;
  } catch (error) {
    problem.textContent = (error as Error).message;
  }
}

export function setUpSource(): void {
  source.onscroll = () => {
    mirror.scrollTop = source.scrollTop;
  };
  source.addEventListener("input", () => {
    problem.replaceChildren();
    delete source.dataset.chunkSize;
  });
  acceptFiles(byId("source-card"), byId("source-file"), (file) => load(readTextFile(file)));
  for (const button of document.querySelectorAll<HTMLElement>("[data-sample]")) {
    button.onclick = () => load(fetchSample(button.dataset.sample as string), button.dataset.chunkSize);
  }
}
