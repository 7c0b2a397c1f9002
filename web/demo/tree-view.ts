/** The partial summaries of a long text, level by level, with the highest on top. */
import type { LongProgress } from "../types/index";
import { byId, make } from "./dom";

const card = byId("tree-card");
let levels: { title: HTMLElement; cells: HTMLElement[] }[] = [];

export function clearTree(): void {
  card.hidden = true;
  levels = [];
  byId("tree").replaceChildren();
}

function addLevel(total: number) {
  const title = make("h3", "note");
  const list = make("ol", "");
  list.tabIndex = 0;
  const cells = Array.from({ length: total }, (_, index) => {
    const cell = list.appendChild(make("li", "waiting"));
    cell.dir = "auto";
    cell.dataset.label = `Part ${index + 1}`;
    return cell;
  });
  byId("tree").prepend(make("section", "level", title, list));
  card.scrollIntoView({ block: "nearest" });
  return { title, cells };
}

export function showLevel({ level, done, total, summaries }: LongProgress): void {
  card.hidden = false;
  levels[level] ??= addLevel(total);
  const { title, cells } = levels[level];
  title.textContent = `${level ? `Round ${level + 1}: parts of the summaries` : "Round 1: parts of the text"}, ${done} of ${total}`;
  summaries.forEach((summary, index) => {
    if (!cells[index].classList.contains("waiting")) return;
    cells[index].classList.remove("waiting");
    cells[index].textContent = summary;
  });
}
