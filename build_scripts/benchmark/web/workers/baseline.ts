import { BASELINE_WORKER, type FromBaseline, type Prompt, type Target, type ToBaseline } from "../messages";

export type Write = (prompt: Prompt, onToken: () => void) => Promise<string>;

export function serveBaseline(load: (target: Target) => Promise<Write>): void {
  // ONNX Runtime's threads run the same script under another name.
  if (self.name !== BASELINE_WORKER) return;
  const post = (message: FromBaseline) => postMessage(message);
  let write: Write;
  self.onmessage = async ({ data }: MessageEvent<ToBaseline>) => {
    try {
      if ("load" in data) write = await load(data.load);
      post({ text: "write" in data ? await write(data.write, () => post("token")) : "" });
    } catch (error) {
      post({ error: String(error) });
    }
  };
}
