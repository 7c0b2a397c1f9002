/** What the benchmark's page and workers tell each other. */

export interface Target {
  system: "gistlet" | "speed" | "plain" | "stock";
  device: "wasm" | "webgpu";
  threads: number;
}

export interface Prompt {
  system: string;
  user: string;
  maxTokens: number;
}

/** A baseline posts "token" for each token that it writes, and ends each request with its text or its error. */
export type ToBaseline = { load: Target } | { write: Prompt };
export type FromBaseline = "token" | { text: string } | { error: string };

export const BASELINE_WORKER = "baseline";

/** Gistlet's worker answers any message on this channel with the spans since the last one. */
export const SPANS = "spans";

export interface Span {
  kind: "reading" | "writing" | "tokenizer";
  seconds: number;
  tokens: number;
}
