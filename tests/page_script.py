"""Runs a piece of JavaScript in a page, with sample texts and a few helpers in scope."""

from pathlib import Path

PATIENCE = 90_000  # milliseconds
SAMPLES = Path(__file__).parents[1] / "web/demo/samples"
ARTICLE = (SAMPLES / "article.txt").read_text(encoding="utf-8")
SPANISH = (SAMPLES / "spanish.txt").read_text(encoding="utf-8")
REPORT = (SAMPLES / "report.txt").read_text(encoding="utf-8")
# Over the quota, and no two of its sentences about the river are the same.
BOOK = "\n".join(
    REPORT.replace("trust", f"{river} trust").replace("river", f"{river} river").replace("Sedge", river)
    for river in ["Sedge", "Alder", "Teal", "Wend", "Larch", "Orrin", "Dunlin", "Frome"]
)

HELPERS = """
const task = () => new Promise((resolve) => setTimeout(resolve));
const until = async (holds) => { while (!(await holds())) await task(); };
const reasonOf = (promise) => promise.then(() => "no failure", (reason) => reason);
const chunksOf = (stream) => Array.fromAsync(stream);
// "ok", "throws NAME" or "rejects NAME"; a stream is read to its end.
const outcome = async (action) => {
  let result;
  try { result = action(); } catch (error) { return `throws ${error.name ?? error}`; }
  if (result instanceof ReadableStream) result = chunksOf(result);
  return Promise.resolve(result).then(() => "ok", (error) => `rejects ${error.name ?? error}`);
};
const outcomes = (...actions) => Promise.all(actions.map(outcome));
// The three ways to call a summarizer, in the order summarize, measure, stream.
const calls = (summarizer, ...args) => ["summarize", "measureInputUsage", "summarizeStreaming"]
  .map((method) => () => summarizer[method](...args));
"""


def run(page, body, **variables):
    """Playwright's `evaluate` counts as a user's gesture, so this may download."""
    variables = {"text": ARTICLE, "book": BOOK, **variables}
    return page.evaluate(f"async ({{{', '.join(variables)}}}) => {{ {HELPERS} {{ {body} }} }}", variables)
