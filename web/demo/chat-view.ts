/** Draws the chat, the gauge and the prompt. */
import type { ChatMessage, MemoryGauge } from "../types/index";
import { byId, count, fillGauge, make } from "./dom";

const log = byId("chat-log");

function messageElement(message: ChatMessage, covered: boolean, onDelete: () => void): HTMLElement {
  const speaker = message.name ?? message.role;
  const remove = make("button", "", "×");
  remove.ariaLabel = `Delete this message from ${speaker}`;
  remove.onclick = () => {
    log.focus();
    onDelete();
  };
  const text = make("p", "", `${message.content}`);
  text.dir = "auto";
  const item = make(
    "li",
    covered ? "message covered" : "message",
    make("span", "unseen", `${speaker}:`),
    text,
    remove,
  );
  item.dataset.role = message.role;
  return item;
}

export function showMessages(
  messages: ChatMessage[],
  covers: number,
  onDelete: (message: ChatMessage) => void,
): void {
  const first = messages.findIndex(({ role }) => role !== "system");
  const grew = messages.length > log.querySelectorAll(".message").length;
  const { scrollTop } = log;
  const atEnd = log.scrollHeight - scrollTop - log.clientHeight < 2;
  log.replaceChildren();
  messages.forEach((message, index) => {
    log.append(messageElement(message, index >= first && index < first + covers, () => onDelete(message)));
    if (covers && index === first + covers - 1) {
      log.append(make("li", "boundary", `The memory covers ${count(covers, "message")} above`));
    }
  });
  log.scrollTop = grew || atEnd ? log.scrollHeight : scrollTop;
}

type Reading = Pick<MemoryGauge, "used" | "window" | "summary" | "pending" | "transcript">;

export function showGauge({ used, window, summary, pending, transcript }: Reading, trigger: number): void {
  fillGauge("summary", summary / window);
  fillGauge("pending", pending / window);
  fillGauge("trigger", trigger);
  byId("gauge-text").textContent = `${used.toLocaleString("en")} of ${count(window, "token")}`;
  byId("legend-summary").textContent = `Memory ${summary.toLocaleString("en")}`;
  byId("legend-pending").textContent = `Messages since ${pending.toLocaleString("en")}`;
  byId("legend-transcript").textContent = `Whole chat ${transcript.toLocaleString("en")}`;
}

export function showPrompt(messages: ChatMessage[]): void {
  byId("prompt").textContent = messages.map(({ role, content }) => `${role}: ${content}`).join("\n\n");
}
