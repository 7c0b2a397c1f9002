/** The model behind Python's runtime: its files, its tokenizer and its writer, each loaded once. */

import { type Model, type Part, partsOf } from "../assets/manifest";
import { readRecord } from "../assets/store";
import { messageOf } from "../failure";
import type { Setup, Tier, WorkerState } from "../protocol";
import { Files } from "./files";
import { findReadyMade } from "./ready-made";
import { writeRecord } from "./records";
import { sharedJob } from "./shared-job";
import { ChatTokenizer } from "./tokenizer";
import { type Owner, Writer } from "./writer";

export interface Listener {
  changed(state: WorkerState): void;
  broken(error: DOMException, threadsSuspected: boolean): void;
}

function everyPart(model: Model): Part[] {
  const writers = Object.values(model.writers).flatMap(({ graph, weights }) => [
    graph,
    ...Object.values(weights),
  ]);
  return [model.tokenizer, ...writers].flat();
}

export class Engine implements Owner {
  readonly files: Files;
  readonly writer: Writer;
  readonly loaded = new Set<Tier>();
  /** Settles once the store knows this bundle and has dropped the one that it replaces. */
  readonly recorded: Promise<void>;

  constructor(
    readonly setup: Setup,
    private readonly listener?: Listener,
  ) {
    const { settings, manifest } = setup;
    this.files = new Files(settings);
    this.writer = new Writer(this);
    const runtimeParts = [...Object.values(manifest.python), ...Object.values(manifest.runtimes)].flat();
    this.recorded = writeRecord(settings.assets, manifest, [...runtimeParts, ...everyPart(manifest.model)]);
  }

  model = sharedJob(async (signal): Promise<Model> => {
    await this.recorded;
    const { settings, manifest } = this.setup;
    if (!settings.model) return manifest.model;
    const options = { stallTimeout: settings.stallTimeout, signal };
    const model = (await readRecord<Model>(settings.model)) ?? (await findReadyMade(settings.model, options));
    await writeRecord(settings.model, model, everyPart(model));
    return model;
  });

  loadTokenizer = sharedJob(async (signal) => {
    const model = await this.model(signal);
    const file = await this.files.read(model.tokenizer, signal);
    try {
      const tokenizer = new ChatTokenizer(file, model);
      this.markLoaded("tokenizer");
      return tokenizer;
    } catch (cause) {
      await this.#forgetReadyMade();
      throw new DOMException(
        `The tokenizer of ${model.name} cannot be used: ${messageOf(cause)}`,
        "OperationError",
      );
    }
  });

  async loadWriter(signal?: AbortSignal): Promise<void> {
    await this.writer.load(signal);
    this.markLoaded("writer");
  }

  /** The parts that `tiers` need and that are not in memory already. */
  async unloadedParts(tiers: Tier[], signal: AbortSignal): Promise<Part[]> {
    const { manifest } = this.setup;
    await this.recorded;
    const model = tiers.includes("tokenizer") ? await this.model(signal) : manifest.model;
    const unloaded = tiers.filter((tier) => !this.loaded.has(tier));
    return unloaded.flatMap((tier) => partsOf(tier, manifest, model, this.writer.backend.device));
  }

  markLoaded(tier: Tier): void {
    if (this.loaded.has(tier)) return;
    this.loaded.add(tier);
    this.changed();
  }

  changed(): void {
    this.listener?.changed({
      loaded: [...this.loaded],
      backend: this.writer.backend,
      stored: this.files.stored,
    });
  }

  async broken(stage: "start" | "run", cause: unknown): Promise<Error> {
    const starting = stage === "start";
    const threadsSuspected = starting && this.setup.threads > 1;
    if (starting && !threadsSuspected) await this.#forgetReadyMade();
    // A C++ exception reaches JavaScript as nothing but its address.
    const explanation = typeof cause === "number" ? "it is probably out of memory." : messageOf(cause);
    const error = new DOMException(
      `The model could not ${stage}: ${explanation}`,
      starting ? "OperationError" : "UnknownError",
    );
    this.listener?.broken(error, threadsSuspected);
    return error;
  }

  /** No hash vouches for a ready-made model's files, so a failure may be theirs. */
  async #forgetReadyMade(): Promise<void> {
    const { model } = this.setup.settings;
    if (model) await writeRecord(model, undefined, []);
  }
}
