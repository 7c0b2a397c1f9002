/** Messages between a page and its worker. An id pairs each reply with its call. */

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** What a call needs loaded: Python alone, the tokenizer too, or the writer model as well. */
export type Tier = "python" | "tokenizer" | "writer";

export type Device = "auto" | "wasm" | "webgpu";

export interface WorkerSettings {
  /** Absolute URL of the bundle's folder, ending in a slash. */
  assets: string;
  device: Device;
  /** A ready-made chat model, by hub name or URL, in place of the bundle's. */
  model?: string;
  threads?: number;
}

/** An error in transit. `name` is a DOMException name, "TypeError" or "RangeError". */
export interface Failure {
  name: string;
  message: string;
  requested?: number;
  quota?: number;
}

export type ToWorker =
  | { kind: "configure"; settings: WorkerSettings }
  | { kind: "call"; id: number; tier: Tier; method: string; params: Json }
  | { kind: "abort"; id: number }
  | { kind: "answer"; askId: number; value?: Json; failure?: Failure };

export type FromWorker =
  /** Bytes fetched so far, of those that were missing when the call began. Ends with loaded === total. */
  | { kind: "download"; id: number; loaded: number; total: number }
  | { kind: "event"; id: number; value: Json }
  /** Python calls one of the page's functions, such as the native summarizer or an app's token counter. */
  | { kind: "ask"; id: number; askId: number; name: string; args: Json }
  | { kind: "result"; id: number; value: Json }
  /** After a fatal failure the worker is unusable and the page must replace it. */
  | { kind: "failure"; id: number; failure: Failure; fatal?: boolean };
