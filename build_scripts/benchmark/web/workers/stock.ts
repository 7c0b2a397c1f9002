/** Baseline (a): the transformers.js pipeline with its own ONNX Runtime, changed only to load from this host. */

import { serveBaseline } from "./baseline";

const LIBRARY = `${origin}/transformers/`;

serveBaseline(async ({ device, threads }) => {
  const { env, pipeline } = await import(`${LIBRARY}transformers.min.js`);
  Object.assign(env, { remoteHost: origin, remotePathTemplate: "stock/" });
  const { wasm } = env.backends.onnx;
  wasm.numThreads = threads;
  for (const kind of ["mjs", "wasm"]) wasm.wasmPaths[kind] = LIBRARY + wasm.wasmPaths[kind].split("/").at(-1);
  const generate = await pipeline("text-generation", "stock/model", { dtype: "q4", device });

  return async ({ system, user, maxTokens }, onToken) => {
    const messages = [
      { role: "system", content: system },
      { role: "user", content: user },
    ];
    let sawPrompt = false;
    const streamer = {
      put() {
        if (sawPrompt) onToken();
        sawPrompt = true;
      },
      end() {},
    };
    const [output] = await generate(messages, { max_new_tokens: maxTokens, do_sample: false, streamer });
    return output.generated_text.at(-1).content;
  };
});
