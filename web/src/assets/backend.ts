/** Which back end to download and run. */

import type { BackendChoice, WorkerSettings } from "../protocol";
import type { Manifest } from "./manifest";
import { optional, readRecord } from "./store";

/** Names the record of a failed check. Another bundle or browser version earns another try. */
export const failedCheckRecord = (manifest: Manifest): string =>
  `webgpu ${manifest.model.writers.webgpu.graph[0]?.sha256} ${navigator.userAgent}`;

const wasm = (reason: string): BackendChoice => ({ device: "wasm", reason });

export async function chooseBackend(settings: WorkerSettings, manifest: Manifest): Promise<BackendChoice> {
  if (settings.device === "wasm") return wasm("configured");
  const adapter = await optional(() => navigator.gpu.requestAdapter({ powerPreference: "high-performance" }));
  if (!adapter) return wasm("no WebGPU adapter");
  if (settings.device === "webgpu") return { device: "webgpu", reason: "configured" };
  const { isFallbackAdapter, architecture, description } = adapter.info ?? {};
  if (isFallbackAdapter || /swiftshader|llvmpipe|warp/i.test(`${architecture} ${description}`)) {
    return wasm("the WebGPU adapter is a software one");
  }
  if (settings.model) return wasm("a ready-made model has no known answer to check WebGPU with");
  const failure = await readRecord<string>(failedCheckRecord(manifest));
  return failure ? wasm(failure) : { device: "webgpu", reason: "hardware WebGPU adapter" };
}
