/** A chat whose both sides the visitor supplies, kept inside its window by `Gistlet.ConversationMemory`. */
import type { ChatMessage, ConversationMemory, MemorySettings, MemorySummary } from "../types/index";
import { showGauge, showMessages, showPrompt } from "./chat-view";
import { Activity, byId, count, formValues, megabytes } from "./dom";
import { acceptFiles, fetchSample, readTextFile, saveFile } from "./files";

const SAMPLE_PACE_MS = matchMedia("(prefers-reduced-motion)").matches ? 0 : 350;

type Step = (memory: ConversationMemory, signal: AbortSignal) => Promise<unknown>;

const activity = new Activity("memory");
const settingsForm = byId<HTMLFormElement>("memory-settings");
const summaryBox = byId<HTMLTextAreaElement>("memory-text");

let messages: ChatMessage[] = [];
let current: MemorySummary | null = null;
let opened: ConversationMemory | undefined;
let queue = Promise.resolve();
let stop = new AbortController();

function readSettings() {
  const values = formValues(settingsForm);
  return {
    contextWindow: Number(values.contextWindow),
    trigger: { type: "token_ratio", value: Number(values.percent) / 100 },
    retainRecent: { turns: Number(values.turns) },
    style: values.style as MemorySettings["style"],
    paused: "paused" in values,
  } satisfies MemorySettings;
}

async function openMemory(): Promise<ConversationMemory> {
  activity.working("Starting…");
  const memory = await Gistlet.ConversationMemory.create(readSettings());
  memory.addEventListener("downloadprogress", ({ detail: { loaded, total } }) => {
    if (loaded < total) activity.working(`Downloading ${megabytes(total)}`, loaded / total);
    else if (total) activity.working("Starting…");
  });
  memory.addEventListener("start", ({ detail: { from, to } }) => {
    activity.working(`Summarizing ${count(to - from, "message")}…`);
    summaryBox.value = "";
  });
  memory.addEventListener("text", ({ detail }) => {
    summaryBox.value += detail;
  });
  return memory;
}

function showChat(): void {
  showMessages(messages, current?.covers ?? 0, (gone) =>
    setMessages(messages.filter((each) => each !== gone)),
  );
  for (const id of ["chat-save", "memory-now", "memory-edit"])
    byId<HTMLButtonElement>(id).disabled = !messages.length;
  byId<HTMLButtonElement>("memory-restore").disabled = !current;
}

async function showMemory(memory: ConversationMemory): Promise<void> {
  const previous = current;
  current = await memory.current(messages);
  // An edit that is still being typed stays until the summary itself changes.
  if (current?.text !== previous?.text || !summaryBox.dataset.edited) {
    summaryBox.value = current?.text ?? "";
    delete summaryBox.dataset.edited;
  }
  showChat();
  showGauge(await memory.gauge(messages), readSettings().trigger.value);
  showPrompt(await memory.build(messages));
  activity.resting(current ? `Covers ${count(current.covers, "message")}` : "No summary yet");
}

/** Steps run one after another, and the page is redrawn after each, failed or not. */
function perform(step: Step): void {
  const { signal } = stop;
  queue = queue.then(async () => {
    byId("memory-stop").hidden = false;
    try {
      opened ??= await openMemory();
      const memory = opened;
      await step(memory, signal).finally(() => showMemory(memory));
    } catch (error) {
      activity.failed(error);
    }
    byId("memory-stop").hidden = true;
  });
}

function update(): void {
  perform((memory, signal) => memory.update(messages, { signal }));
}

function setMessages(changed: ChatMessage[]): void {
  messages = changed;
  showChat();
  update();
}

async function playSample(memory: ConversationMemory, signal: AbortSignal): Promise<void> {
  const sample: ChatMessage[] = JSON.parse(await fetchSample("chat.json"));
  messages = [];
  for (const message of sample) {
    messages = [...messages, message];
    await showMemory(memory);
    await memory.update(messages, { signal });
    await new Promise((resolve) => setTimeout(resolve, SAMPLE_PACE_MS));
  }
}

function interrupt(): void {
  stop.abort();
  stop = new AbortController();
}

function setUpComposer(): void {
  const role = byId<HTMLSelectElement>("chat-role");
  const text = byId<HTMLInputElement>("chat-text");
  byId("composer").onsubmit = (event) => {
    event.preventDefault();
    setMessages([...messages, { role: role.value, content: text.value }]);
    role.value = role.value === "user" ? "assistant" : "user";
    text.value = "";
  };
}

export function setUpChatTab(): void {
  const { contextWindow, trigger } = readSettings();
  showGauge({ used: 0, window: contextWindow, summary: 0, pending: 0, transcript: 0 }, trigger.value);
  showChat();
  setUpComposer();

  byId("chat-play").onclick = () => {
    interrupt();
    perform(playSample);
  };
  acceptFiles(byId("chat-card"), byId("chat-file"), (file) => {
    interrupt();
    perform(async (memory, signal) => {
      messages = await memory.importSillyTavern(await readTextFile(file));
      await showMemory(memory);
      await memory.update(messages, { signal });
    });
  });
  byId("chat-save").onclick = () =>
    perform(async (memory) => saveFile("chat.jsonl", await memory.exportSillyTavern(messages)));

  settingsForm.onchange = () => {
    if (!settingsForm.reportValidity()) return;
    interrupt();
    perform((memory) => memory.configure(readSettings()).then(update));
  };
  summaryBox.oninput = () => {
    summaryBox.dataset.edited = "yes";
  };
  byId("memory-now").onclick = () => perform((memory, signal) => memory.summarizeNow(messages, { signal }));
  byId("memory-edit").onclick = () => {
    const text = summaryBox.value;
    perform((memory) => memory.edit(messages, text));
  };
  byId("memory-restore").onclick = () => perform((memory) => memory.restorePrevious(messages));
  byId("memory-stop").onclick = interrupt;
}
