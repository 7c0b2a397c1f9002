/** The writer model. When the GPU fails it carries on in WebAssembly, from the same token. */

import { failedCheckRecord } from "../assets/backend";
import type { Model } from "../assets/manifest";
import { partKey } from "../assets/store";
import { messageOf } from "../failure";
import { untilAborted } from "../page/tasks";
import type { BackendChoice, Setup } from "../protocol";
import { type GpuDecoder, givesKnownAnswer, readWriter, startOnCpu, startOnGpu } from "./backends";
import type { Decoder, Step } from "./decoder";
import { evict, type Files } from "./files";
import { writeRecord } from "./records";
import { queue, sharedJob } from "./shared-job";

/** [token, logit], best first. */
export type Candidates = [number, number][];

export interface Owner {
  setup: Setup;
  files: Files;
  model(signal?: AbortSignal): Promise<Model>;
  /** The back end has changed. */
  changed(): void;
  /** The WebAssembly runtime cannot be trusted after an error. Returns the error to throw. */
  broken(stage: "start" | "run", cause: unknown): Promise<Error>;
}

function best(logits: Float32Array, vocabulary: number[] | null, top: number): Candidates {
  const found: Candidates = [];
  let floor = Number.NEGATIVE_INFINITY;
  for (let index = 0; index < logits.length; index++) {
    const logit = logits[index] as number;
    if (!Number.isFinite(logit)) throw new Error("The model's output is not a number.");
    if (logit <= floor) continue;
    found.splice(found.findLastIndex(([, other]) => other >= logit) + 1, 0, [
      vocabulary?.[index] ?? index,
      logit,
    ]);
    if (found.length > top) floor = (found.pop() as [number, number])[1];
  }
  return found;
}

export class Writer {
  backend: BackendChoice;
  #gpu?: GpuDecoder;
  /** The tokens that the caller takes to be in the cache. */
  #history: number[] = [];
  /** A session takes one run at a time, and a cancelled caller leaves its run in flight. */
  #enqueue = queue(1);

  constructor(private readonly owner: Owner) {
    this.backend = owner.setup.backend;
  }

  async load(signal?: AbortSignal): Promise<void> {
    if (this.backend.device === "webgpu") await this.#loadGpu(signal);
    if (this.backend.device === "wasm") await this.#loadCpu(signal);
  }

  forward(step: Step, top: number): Promise<Candidates[]> {
    const rank = (rows: Float32Array[]) => rows.map((row) => best(row, step.vocabulary, top));
    return this.#enqueue(async () => {
      this.#history.length = step.keep;
      const candidates = (await this.#stepOnGpu(step, rank)) ?? (await this.#stepOnCpu(step, rank));
      this.#history = this.#history.concat(step.tokens);
      return candidates;
    });
  }

  async #stepOnGpu<T>(step: Step, rank: (rows: Float32Array[]) => T): Promise<T | undefined> {
    if (!this.#gpu) return undefined;
    try {
      return rank(await untilAborted(this.#gpu.lost, this.#gpu.decoder.step(step)));
    } catch (cause) {
      this.#leaveGpu(`WebGPU failed: ${messageOf(cause)}`);
      return undefined;
    }
  }

  async #stepOnCpu<T>(step: Step, rank: (rows: Float32Array[]) => T): Promise<T> {
    const decoder = await this.#loadCpu();
    try {
      // After a move from the GPU, the tokens that it had read are read again.
      const keep = Math.min(decoder.length, step.keep);
      return rank(
        await decoder.step({ ...step, keep, tokens: [...this.#history.slice(keep), ...step.tokens] }),
      );
    } catch (cause) {
      throw await this.owner.broken("run", cause);
    }
  }

  #loadCpu = sharedJob(async (signal): Promise<Decoder> => {
    const { setup, files } = this.owner;
    const model = await this.owner.model(signal);
    const bytes = await readWriter(setup, files, model, "wasm", signal);
    try {
      const decoder = await startOnCpu(bytes, model, setup);
      // A ready-made graph may want inputs that we lack, and create() is the place to learn it.
      if (setup.settings.model) await decoder.step({ keep: 0, tokens: [0], positions: 1, vocabulary: [0] });
      decoder.length = 0;
      return decoder;
    } catch (cause) {
      throw await this.owner.broken("start", cause);
    }
  });

  #loadGpu = sharedJob(async (signal) => {
    const { setup, files } = this.owner;
    const model = await this.owner.model(signal);
    const { knownAnswer, weights } = model.writers.webgpu;
    const bytes = await readWriter(setup, files, model, "webgpu", signal);
    try {
      this.#gpu = await startOnGpu(bytes, model);
      if (!knownAnswer || (await givesKnownAnswer(this.#gpu, knownAnswer))) return;
      this.#leaveGpu("WebGPU gave a wrong answer to the check");
    } catch (cause) {
      this.#leaveGpu(`WebGPU could not start the model: ${messageOf(cause)}`);
    }
    // A ready-made model's weights serve both back ends, and its failure says nothing of the bundle's.
    if (!knownAnswer) return;
    await evict(Object.values(weights).flat().map(partKey));
    await writeRecord(failedCheckRecord(setup.manifest), this.backend.reason, []);
  });

  #leaveGpu(reason: string): void {
    this.#gpu?.device.destroy();
    this.#gpu = undefined;
    this.backend = { device: "wasm", reason };
    this.owner.changed();
  }
}
