/** One ONNX Runtime session and its key/value cache. */

import type * as Ort from "onnxruntime-web";
import type { Model } from "../assets/manifest";
import { release } from "./download";

export type OnnxRuntime = typeof Ort;

export interface Step {
  keep: number;
  tokens: number[];
  positions: number;
  vocabulary: number[] | null;
}

const PAST = "past_key_values";
const range = (start: number, length: number) => Array.from({ length }, (_, index) => start + index);

function dispose(tensor: Ort.Tensor): void {
  if (tensor.location === "cpu") release(tensor.data as Float32Array);
  tensor.dispose();
}

export class Decoder {
  /** How many tokens the cache holds. */
  length = 0;
  /** The most tokens in one run. Attention takes memory in proportion to it. */
  longestRun = 128;
  #cache = new Map<string, Ort.Tensor>();
  /** Gistlet's own graphs score a chosen vocabulary. A ready-made one scores every token. */
  #ownGraph: boolean;
  #everyToken?: Ort.Tensor;

  constructor(
    private readonly ort: OnnxRuntime,
    private readonly session: Ort.InferenceSession,
    private readonly model: Model,
  ) {
    this.#ownGraph = session.inputNames.includes("vocabulary");
  }

  /** One row of logits for each of the last `positions` tokens, in the order of `vocabulary`. */
  async step({ keep, tokens, positions, vocabulary }: Step): Promise<Float32Array[]> {
    const rows: Float32Array[] = [];
    for (let start = 0; start < tokens.length; start += this.longestRun) {
      const slice = tokens.slice(start, start + this.longestRun);
      const wanted = Math.min(slice.length, start + slice.length + positions - tokens.length);
      const scored = wanted > 0 ? { positions: wanted, vocabulary } : { positions: 1, vocabulary: [0] };
      rows.push(...(await this.#run({ keep: keep + start, tokens: slice, ...scored })));
    }
    return rows.slice(-positions);
  }

  async #run({ keep, tokens, positions, vocabulary }: Step): Promise<Float32Array[]> {
    const feeds: Record<string, Ort.Tensor> = {};
    for (const name of this.session.inputNames) {
      if (name.startsWith(PAST)) feeds[name] = await this.#past(name, keep);
      else feeds[name] = this.#input(name, { keep, tokens, positions, vocabulary });
    }
    const { logits, ...presents } = await this.session.run(feeds);
    if (!logits) throw new Error("The model has no output called logits.");
    this.#cache.forEach(dispose);
    for (const [name, tensor] of Object.entries(presents))
      this.#cache.set(name.replace("present", PAST), tensor);
    this.length = keep + tokens.length;

    const [, rows = 0, width = 0] = logits.dims;
    return range(rows - positions, positions).map((row) => {
      const scores = (logits.data as Float32Array).subarray(row * width, (row + 1) * width);
      return vocabulary && !this.#ownGraph
        ? Float32Array.from(vocabulary, (id) => scores[id] as number)
        : scores;
    });
  }

  #input(name: string, { keep, tokens, positions, vocabulary }: Step): Ort.Tensor {
    const total = keep + tokens.length;
    switch (name) {
      case "input_ids":
        return this.#integers(tokens, [1, tokens.length]);
      case "attention_mask":
        return this.#integers(Array(total).fill(1), [1, total]);
      case "position_ids":
        return this.#integers(range(keep, tokens.length), [1, tokens.length]);
      case "num_logits_to_keep":
        return this.#integers([positions], []);
      case "vocabulary":
        if (vocabulary) return this.#integers(vocabulary, [vocabulary.length]);
        this.#everyToken ??= this.#integers(range(0, this.model.vocabularySize), [this.model.vocabularySize]);
        return this.#everyToken;
      default:
        throw new Error(`The model has an input that Gistlet cannot supply: ${name}.`);
    }
  }

  #integers(values: number[], shape: number[]): Ort.Tensor {
    return new this.ort.Tensor("int64", BigInt64Array.from(values, BigInt), shape);
  }

  /** The first `keep` tokens of one cache tensor, shaped [1, heads, tokens, headSize]. */
  async #past(name: string, keep: number): Promise<Ort.Tensor> {
    const { keyValueHeads, headSize } = this.model;
    const held = this.#cache.get(name);
    const heldTokens = held?.dims[2] ?? 0;
    // Our own graphs cut the cache themselves, so on a GPU it never has to come back.
    if (held && keep && (heldTokens === keep || this.#ownGraph)) return held;
    const kept = new Float32Array(keyValueHeads * keep * headSize);
    if (held && keep) {
      const all = (await held.getData(true)) as Float32Array;
      for (let head = 0; head < keyValueHeads; head++) {
        const start = head * heldTokens * headSize;
        kept.set(all.subarray(start, start + keep * headSize), head * keep * headSize);
      }
    }
    if (held) dispose(held);
    const cut = new this.ort.Tensor("float32", kept, [1, keyValueHeads, keep, headSize]);
    this.#cache.set(name, cut);
    return cut;
  }
}
