/** One worker, from its start to its end, and the calls in flight to it. */

import { networkError, toError, toFailure } from "./failure";
import type { FromWorker, Json, Setup, Start, Tier, ToWorker, WorkerState } from "./protocol";
import { WORKER_NAME } from "./protocol";

export interface Hooks {
  signal?: AbortSignal;
  onDownload?(loaded: number, total: number): void;
  onEvent?(value: Json): void;
  // biome-ignore lint/suspicious/noExplicitAny: each function declares the arguments that Python sends it.
  functions?: Record<string, (args: any) => unknown>;
}

interface Pending {
  tier: Tier;
  hooks: Hooks;
  thrown: Map<number | undefined, unknown>;
  resolve(value: Json): void;
  reject(reason: unknown): void;
}

export class Connection {
  state?: WorkerState;
  ended = false;
  /** The worker died while starting threads, so one without them may work. */
  threadsSuspected = false;
  readonly calls = new Map<number, Pending>();
  #channel = new MessageChannel();
  #lastId = 0;
  #lifeline = `gistlet ${Math.random()}`;
  #worker?: Worker;
  #blobUrl = "";
  #onStarted?: () => void;

  constructor(setup: Promise<Setup>) {
    this.#channel.port1.onmessage = ({ data }) => this.#receive(data);
    setup.then((ready) => this.#start(ready)).catch((error) => this.end(error));
  }

  call(tier: Tier, method: string, params: Json, hooks: Hooks): Promise<Json> {
    const id = ++this.#lastId;
    const abort = () => {
      this.#send({ kind: "abort", id });
      this.calls.get(id)?.reject(hooks.signal?.reason);
      this.calls.delete(id);
    };
    hooks.signal?.addEventListener("abort", abort);
    return new Promise<Json>((resolve, reject) => {
      this.#send({ kind: "call", id, tier, method, params });
      this.calls.set(id, { tier, hooks, thrown: new Map(), resolve, reject });
    }).finally(() => {
      this.calls.delete(id);
      hooks.signal?.removeEventListener("abort", abort);
    });
  }

  /** Only ending a worker gives WebAssembly's memory back. */
  end(reason?: unknown): void {
    this.ended = true;
    this.state = undefined;
    this.#worker?.terminate();
    this.#channel.port1.close();
    URL.revokeObjectURL(this.#blobUrl);
    for (const call of this.calls.values()) call.reject(reason);
  }

  async #start(setup: Setup): Promise<void> {
    const { settings, manifest } = setup;
    const url = settings.workerUrl ?? settings.assets + manifest.worker.url;
    const signal = AbortSignal.timeout(Math.max(settings.stallTimeout, 10_000));
    try {
      // A worker's script must be on the page's origin, which a blob is.
      if (new URL(url).origin !== self.origin) {
        const script = await (await fetch(url, { integrity: manifest.worker.integrity, signal })).blob();
        this.#blobUrl = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
      }
      if (this.ended) return this.end();
      const worker = new Worker(this.#blobUrl || url, { type: "module", name: WORKER_NAME });
      this.#worker = worker;
      worker.postMessage({ setup, lifeline: this.#lifeline } satisfies Start, [this.#channel.port2]);
      await new Promise<void>((resolve, reject) => {
        this.#onStarted = resolve;
        worker.onerror = () => reject("it is missing, damaged, or blocked by the page's policy");
        signal.onabort = () => reject("the download stalled");
      });
    } catch (cause) {
      // Keep the HTTP cache from answering the next attempt with the same bad copy.
      fetch(url, { cache: "reload", signal }).catch(() => {});
      throw networkError(url, cause);
    }
    navigator.locks
      ?.request(this.#lifeline, () => this.end(new DOMException("The worker stopped.", "UnknownError")))
      .catch(() => {});
  }

  #send(message: ToWorker): void {
    this.#channel.port1.postMessage(message);
  }

  #receive(message: FromWorker): void {
    if (this.ended) return;
    if (message.kind === "started") this.#onStarted?.();
    else if (message.kind === "state") this.state = message.state;
    else if (message.kind === "fatal") {
      this.threadsSuspected = !!message.threadsSuspected;
      this.end(toError(message.failure));
    } else {
      const call = this.calls.get(message.id);
      if (!call) return;
      if (message.kind === "download") call.hooks.onDownload?.(message.loaded, message.total);
      else if (message.kind === "event") call.hooks.onEvent?.(message.value);
      else if (message.kind === "ask") this.#answer(call, message);
      else if (message.kind === "result") call.resolve(message.value);
      else {
        const { askId } = message.failure;
        call.reject(call.thrown.has(askId) ? call.thrown.get(askId) : toError(message.failure));
      }
    }
  }

  async #answer(call: Pending, { askId, name, args }: FromWorker & { kind: "ask" }): Promise<void> {
    try {
      this.#send({ kind: "answer", askId, value: (await call.hooks.functions?.[name]?.(args)) as Json });
    } catch (error) {
      call.thrown.set(askId, error);
      this.#send({ kind: "answer", askId, failure: toFailure(error) });
    }
  }
}
