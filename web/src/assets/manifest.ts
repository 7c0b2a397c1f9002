/** The bundle's manifest.json, as `gistlet bundle` writes it. */

import { networkError } from "../failure";
import type { Backend, Tier, WorkerSettings } from "../protocol";
import { readRecord } from "./store";

export interface Part {
  /** Relative to the bundle's folder, or absolute. */
  url: string;
  size: number;
  /** A ready-made model's files have none, and their size is then an estimate. */
  sha256?: string;
}

/** One file, in parts small enough for any static host. */
export type Asset = Part[];

/** The logits that the CPU gave for `vocabulary` after `tokens`. */
export interface KnownAnswer {
  tokens: number[];
  vocabulary: number[];
  logits: number[];
}

export interface WriterFiles {
  graph: Asset;
  /** By the file name that the graph uses for them. */
  weights: Record<string, Asset>;
  knownAnswer?: KnownAnswer;
}

export interface Model {
  name: string;
  languages: string[];
  chatTemplate: string;
  templateTokens: Record<string, string | null>;
  layers: number;
  keyValueHeads: number;
  headSize: number;
  vocabularySize: number;
  tokenizer: Asset;
  writers: Record<Backend, WriterFiles>;
}

export interface Support {
  /** For each input language, the languages that its summary can be in. */
  outputs: Record<string, string[]>;
  selectionOnly: { preference: string; types: string[] };
}

export interface Manifest {
  version: string;
  support: Support;
  worker: { url: string; integrity: string };
  python: { interpreter: Asset; library: Asset; wheel: Asset };
  runtimes: Record<Backend, Asset>;
  model: Model;
}

/** The server's manifest, or the one from the last visit when the server cannot give one. */
export async function fetchManifest({ assets, stallTimeout }: WorkerSettings): Promise<Manifest> {
  const url = `${assets}manifest.json`;
  try {
    const response = await fetch(url, { cache: "no-cache", signal: AbortSignal.timeout(stallTimeout) });
    if (!response.ok) throw `HTTP ${response.status}`;
    const manifest: Manifest | null = await response.json().catch(() => null);
    if (!manifest?.runtimes) throw "it is not a Gistlet manifest";
    return manifest;
  } catch (cause) {
    const remembered = await readRecord<Manifest>(assets);
    if (remembered) return remembered;
    throw networkError(url, cause);
  }
}

/** The parts that `tier` adds to the tiers below it. */
export function partsOf(tier: Tier, manifest: Manifest, model: Model, backend: Backend): Part[] {
  if (tier === "python") return Object.values(manifest.python).flat();
  if (tier === "tokenizer") return model.tokenizer;
  const { graph, weights } = model.writers[backend];
  return [manifest.runtimes[backend], graph, ...Object.values(weights)].flat();
}

export const sizeOf = (parts: Part[]): number => parts.reduce((sum, part) => sum + part.size, 0);
