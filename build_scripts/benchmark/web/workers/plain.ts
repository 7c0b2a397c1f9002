/** Baseline (b): Gistlet's weights and runtime, reading the whole prompt and then writing one token a step. */

import { fetchManifest } from "../../../../web/src/assets/manifest";
import { DEFAULT_SETTINGS } from "../../../../web/src/protocol";
import { Engine } from "../../../../web/src/worker/engine";
import { serveBaseline } from "./baseline";

serveBaseline(async ({ device, threads }) => {
  const settings = { ...DEFAULT_SETTINGS, assets: `${origin}/gistlet/` };
  const manifest = await fetchManifest(settings);
  const engine = new Engine({ settings, manifest, backend: { device, reason: "configured" }, threads });
  const [tokenizer] = await Promise.all([engine.loadTokenizer(), engine.loadWriter()]);
  const controls = new Map(Object.entries(tokenizer.controlTokens));
  const escaped = [...controls.keys()].map((token) => token.replace(/\W/g, "\\$&"));
  const control = new RegExp(`(${escaped.join("|")})`);
  const end = controls.get(manifest.model.templateTokens.eos_token ?? "");

  return async ({ system, user, maxTokens }, onToken) => {
    const pieces = tokenizer.renderChat(system, user).split(control);
    let tokens = pieces.flatMap((piece) => controls.get(piece) ?? tokenizer.encode(piece));
    let keep = 0;
    const written: number[] = [];
    while (written.length < maxTokens && written.at(-1) !== end) {
      const candidates = await engine.writer.forward({ keep, tokens, positions: 1, vocabulary: null }, 1);
      keep += tokens.length;
      tokens = candidates.flat().map(([token]) => token);
      written.push(...tokens);
      onToken();
    }
    return tokenizer.decode(written);
  };
});
