/** The two things that can stand behind a `Summarizer`: our worker, or the browser's own summarizer. */
import { call, retain } from "../client";
import type { Tier } from "../protocol";
import { NativeSummarizer } from "./availability";
import type { Options, Request } from "./options";
import { chunksOf } from "./tasks";

export interface Engine {
  inputQuota: number;
  measure(request: Request): Promise<number>;
  summarize(request: Request, onText?: (text: string) => void): Promise<string>;
}

export async function openWorkerEngine(
  tier: Tier,
  options: Options,
  lifetime: AbortSignal,
  onDownload: (loaded: number, total: number) => void,
): Promise<Engine> {
  const created = await call<{ inputQuota: number }>(
    tier,
    "create",
    { options },
    {
      signal: lifetime,
      onDownload,
    },
  );
  lifetime.addEventListener("abort", retain());
  return {
    inputQuota: created.inputQuota,
    measure: ({ signal, ...texts }) => call("tokenizer", "measure", { options, ...texts }, { signal }),
    summarize: ({ signal, ...texts }, onText) =>
      call(
        tier,
        "summarize",
        { options, ...texts },
        {
          signal,
          onEvent: (text) => onText?.(text as string),
        },
      ),
  };
}

export async function openNativeEngine(options: Options, lifetime: AbortSignal): Promise<Engine> {
  // Aborting the creation signal also destroys the native summarizer.
  const native = await (NativeSummarizer as typeof Summarizer).create({ ...options, signal: lifetime });
  return {
    inputQuota: native.inputQuota,
    measure: ({ input, ...rest }) => native.measureInputUsage(input, rest),
    async summarize({ input, ...rest }, onText) {
      if (!onText) return native.summarize(input, rest);
      let summary = "";
      for await (const text of chunksOf(native.summarizeStreaming(input, rest))) {
        summary += text;
        onText(text);
      }
      return summary;
    },
  };
}
