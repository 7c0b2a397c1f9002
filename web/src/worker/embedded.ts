/** runtime.js: the engine for a page that runs its own Pyodide. It works on that Pyodide's thread. */

import { chooseBackend } from "../assets/backend";
import { fetchManifest } from "../assets/manifest";
import { DEFAULT_SETTINGS } from "../protocol";
import { type Bridge, bridgeTo } from "./bridge";
import { Engine } from "./engine";

async function gistletOpenBridge(settingsJson: string): Promise<Bridge> {
  const settings = { ...DEFAULT_SETTINGS, ...JSON.parse(settingsJson) };
  const manifest = await fetchManifest(settings);
  return bridgeTo(
    new Engine({ settings, manifest, backend: await chooseBackend(settings, manifest), threads: 1 }),
  );
}

Object.assign(globalThis, { gistletOpenBridge });
