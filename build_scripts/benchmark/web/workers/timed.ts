/** Gistlet's own worker, with a stopwatch around the model and the tokenizer. */

import "../../../../web/src/worker/main";
import { WORKER_NAME } from "../../../../web/src/protocol";
import { ChatTokenizer } from "../../../../web/src/worker/tokenizer";
import { Writer } from "../../../../web/src/worker/writer";
import { SPANS, type Span } from "../messages";

/** A step over more tokens than this is reading a prompt, not checking a few guessed ones. */
const LONGEST_WRITING_STEP = 16;

const channel = new BroadcastChannel(SPANS);
const spans: Span[] = [];
if (self.name === WORKER_NAME) channel.onmessage = () => channel.postMessage(spans.splice(0));

function record(kind: Span["kind"], start: number, tokens: number): void {
  spans.push({ kind, seconds: (performance.now() - start) / 1000, tokens });
}

const { forward } = Writer.prototype;
Writer.prototype.forward = async function (step, top) {
  const start = performance.now();
  const candidates = await forward.call(this, step, top);
  record(step.tokens.length > LONGEST_WRITING_STEP ? "reading" : "writing", start, step.tokens.length);
  return candidates;
};

const { encode } = ChatTokenizer.prototype;
ChatTokenizer.prototype.encode = function (text) {
  const start = performance.now();
  const tokens = encode.call(this, text);
  record("tokenizer", start, tokens.length);
  return tokens;
};
