/** Starts the writer model on WebAssembly or on WebGPU. */

import type { InferenceSession } from "onnxruntime-web";
// Threads run this same script, and this import is what sets them going.
import * as cpuRuntime from "onnxruntime-web/wasm";
import type { KnownAnswer, Model } from "../assets/manifest";
import { untilAborted } from "../page/tasks";
import type { Backend, Setup } from "../protocol";
import { Decoder, type OnnxRuntime } from "./decoder";
import { type Bytes, release } from "./download";
import type { Files } from "./files";

export interface WriterBytes {
  runtime: Bytes;
  graph: Bytes;
  weights: { path: string; data: Bytes }[];
}

/** Different hardware rounds differently. A broken kernel is wrong by far more than this share of the logits' spread. */
const CHECK_TOLERANCE = 0.05;
const START_TIMEOUT = 60_000;

export async function readWriter(
  setup: Setup,
  files: Files,
  model: Model,
  backend: Backend,
  signal: AbortSignal,
) {
  const stored = model.writers[backend];
  const [runtime, graph, ...weights] = await Promise.all([
    files.read(setup.manifest.runtimes[backend], signal),
    files.read(stored.graph, signal),
    ...Object.entries(stored.weights).map(async ([path, asset]) => ({
      path,
      data: await files.read(asset, signal),
    })),
  ]);
  return { runtime, graph, weights } satisfies WriterBytes;
}

async function openDecoder(
  ort: OnnxRuntime,
  bytes: WriterBytes,
  model: Model,
  options: InferenceSession.SessionOptions,
) {
  Object.assign(ort.env.wasm, { wasmBinary: bytes.runtime, initTimeout: START_TIMEOUT });
  ort.env.logLevel = "error";
  try {
    const session = await ort.InferenceSession.create(bytes.graph, {
      ...options,
      externalData: bytes.weights,
      logSeverityLevel: 3,
    });
    return new Decoder(ort, session, model);
  } finally {
    for (const copy of [bytes.graph, ...bytes.weights.map(({ data }) => data)]) release(copy);
  }
}

/**
 * The bundle's graph is fused already, so the optimizer and repacking would only slow its start. "parallel"
 * still runs one node at a time, but skips a search for reusable buffers that takes over a second.
 */
const AS_CONVERTED = {
  graphOptimizationLevel: "disabled",
  executionMode: "parallel",
  extra: { session: { disable_prepacking: "1" } },
} as const;

export function startOnCpu(bytes: WriterBytes, model: Model, { threads, settings }: Setup): Promise<Decoder> {
  cpuRuntime.env.wasm.numThreads = threads;
  const options = settings.model ? {} : AS_CONVERTED;
  return openDecoder(cpuRuntime, bytes, model, { ...options, executionProviders: ["wasm"] });
}

export interface GpuDecoder {
  decoder: Decoder;
  /** Aborted when the device is lost. A step in flight may then never settle. */
  lost: AbortSignal;
  device: GPUDevice;
}

export async function startOnGpu(bytes: WriterBytes, model: Model): Promise<GpuDecoder> {
  const ort = await import("onnxruntime-web/webgpu");
  ort.env.wasm.numThreads = 1;
  const cacheNames = Array.from({ length: model.layers }, (_, layer) => [
    `present.${layer}.key`,
    `present.${layer}.value`,
  ]);
  const decoder = await openDecoder(ort, bytes, model, {
    executionProviders: ["webgpu"],
    preferredOutputLocation: Object.fromEntries(cacheNames.flat().map((name) => [name, "gpu-buffer"])),
  });
  const device = (await ort.env.webgpu.device) as GPUDevice;
  // From 32 tokens on, ONNX Runtime takes an attention kernel that is silently wrong with narrow subgroups.
  if (device.features.has("subgroups") && (device.adapterInfo.subgroupMinSize ?? 0) < 8)
    decoder.longestRun = 31;
  const control = new AbortController();
  device.lost.then(({ message }) => control.abort(`the device was lost (${message})`));
  // After one of these, such as a failed allocation, the GPU carries on and gives wrong numbers.
  device.addEventListener("uncapturederror", ({ error }) => control.abort(error));
  return { decoder, lost: control.signal, device };
}

/** Reads a prompt, rolls back, and reads one token: each kind of step that decoding takes. */
export async function givesKnownAnswer({ decoder, lost }: GpuDecoder, answer: KnownAnswer): Promise<boolean> {
  const { tokens, vocabulary, logits } = answer;
  const tolerance = CHECK_TOLERANCE * (Math.max(...logits) - Math.min(...logits));
  for (const keep of [0, tokens.length - 2, tokens.length - 1]) {
    const [row] = await untilAborted(
      lost,
      decoder.step({ keep, tokens: tokens.slice(keep), positions: 1, vocabulary }),
    );
    if (!logits.every((expected, index) => Math.abs((row?.[index] as number) - expected) <= tolerance))
      return false;
  }
  return true;
}
