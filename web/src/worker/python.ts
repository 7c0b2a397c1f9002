/** Starts Pyodide from verified bytes, and Gistlet's Python service in it. */

import { type Lockfile, loadPyodide, type PyodideAPI } from "pyodide";
// @ts-expect-error The package has no types for this file.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";
import type { Bridge } from "./bridge";
import type { Bytes } from "./download";

/** gistlet.browser.service.Service */
export interface Service {
  receive(message: string): void;
}

export interface PythonBytes {
  interpreter: Bytes;
  library: Bytes;
  wheel: Bytes;
}

const INDEX_URL = "https://pyodide.invalid/";

/** Pyodide takes its files only by URL, and a strict policy forbids fetching a blob, so its fetches are answered here. */
async function loadFromBytes({ interpreter, library }: PythonBytes): Promise<PyodideAPI> {
  const files = new Map([
    [
      `${INDEX_URL}pyodide.asm.wasm`,
      new Response(interpreter, { headers: { "content-type": "application/wasm" } }),
    ],
    [`${INDEX_URL}python_stdlib.zip`, new Response(library)],
  ]);
  const { fetch } = globalThis;
  const { instantiateStreaming } = WebAssembly;
  try {
    return await new Promise((resolve, reject) => {
      globalThis.fetch = async (url, options) => files.get(String(url)) ?? fetch(url, options);
      // Pyodide only logs a failure to instantiate, and then waits forever.
      WebAssembly.instantiateStreaming = (...given) => {
        const instance = instantiateStreaming(...given);
        instance.catch(reject);
        return instance;
      };
      const lockFileContents = { info, packages: {} } as Lockfile;
      loadPyodide({
        indexURL: INDEX_URL,
        packageBaseUrl: INDEX_URL,
        lockFileContents,
        createPyodideModule,
      }).then(resolve, reject);
    });
  } finally {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}

export async function startPython(
  bytes: PythonBytes,
  bridge: Bridge,
  post: (message: string) => void,
): Promise<Service> {
  const pyodide = await loadFromBytes(bytes);
  const wheelPath = "/lib/gistlet.zip";
  pyodide.FS.writeFile(wheelPath, bytes.wheel);
  pyodide.pyimport("sys").path.append(wheelPath);
  return pyodide.pyimport("gistlet.browser.service").Service(bridge, post);
}
