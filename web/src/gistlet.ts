/** Entry of the script tag and of the npm package. Installs the globals, once per page. */
import type { GistletApi } from "../types/index";
import { configure } from "./page/configure";
import { defineSummaryElement } from "./page/element";
import { CreateMonitor } from "./page/monitor";
import { namespace } from "./page/namespace";
import { Summarizer } from "./page/summarizer";

function defineGlobal(name: string, value: unknown): void {
  Object.defineProperty(window, name, { value, writable: true, configurable: true, enumerable: false });
}

function install(): GistletApi {
  // A server-side render or a worker imports this too. The API belongs to windows.
  if (typeof document === "undefined") return namespace;
  if (Object.hasOwn(window, "Gistlet")) return window.Gistlet;

  defineGlobal("Gistlet", namespace);
  const script = (document.currentScript as HTMLScriptElement | null)?.src;
  if (script && URL.canParse(".", script)) configure({ assets: new URL(".", script) });
  if (isSecureContext) {
    defineGlobal("Summarizer", Summarizer);
    defineGlobal("CreateMonitor", CreateMonitor);
    defineSummaryElement();
  } else {
    console.warn(
      "Gistlet: Summarizer exists only in a secure context. Serve the page over https or from localhost.",
    );
  }
  return namespace;
}

export const Gistlet = install();
