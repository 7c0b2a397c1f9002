"""The methods behind the page's Summarizer, summarizeLong and explain. Each call brings its own options."""

import math
import re
from dataclasses import asdict
from typing import Any

from gistlet import Summarizer, explain, summarize_long_streaming
from gistlet.browser.caller import Caller, Json, Method
from gistlet.options import Options

Params = dict[str, Json]


def keywords(options: Params) -> dict[str, Any]:
    """The web's camelCase options as Python's keyword arguments."""
    return {re.sub("[A-Z]", r"_\g<0>", name).lower(): value for name, value in options.items()}


class PageSummarizer:
    """A summarizer that lives in the page, such as the browser's own."""

    def __init__(self, caller: Caller, options: Params, input_quota: float) -> None:
        self._caller = caller
        self._web_options = options
        self.options = Options(**keywords(options))
        self.input_quota = input_quota

    async def measure_input_usage(self, text: str, context: str = "") -> float:
        return float(await self._ask("measure", text, context))

    async def summarize(self, text: str, context: str = "") -> str:
        return str(await self._ask("summarize", text, context))

    async def variant(self, **shape: str) -> "PageSummarizer":
        return PageSummarizer(self._caller, self._web_options | shape, self.input_quota)

    async def _ask(self, name: str, text: str, context: str) -> Json:
        return await self._caller.ask(name, {"options": self._web_options, "input": text, "context": context})


async def _summarizer(params: Params) -> Summarizer:
    return await Summarizer.create(**keywords(params["options"]))


async def _create(params: Params, caller: Caller) -> Json:
    return {"inputQuota": (await _summarizer(params)).input_quota}


async def _measure(params: Params, caller: Caller) -> Json:
    return await (await _summarizer(params)).measure_input_usage(params["input"], context=params["context"])


async def _summarize(params: Params, caller: Caller) -> Json:
    summarizer = await _summarizer(params)
    summary = ""
    async for piece in summarizer.summarize_streaming(params["input"], context=params["context"]):
        caller.emit(piece)
        summary += piece
    return summary


async def _summarize_long(params: Params, caller: Caller) -> Json:
    summarizer: Summarizer | PageSummarizer
    if native := params.get("native"):
        # JSON has no Infinity.
        quota = math.inf if native["inputQuota"] is None else native["inputQuota"]
        summarizer = PageSummarizer(caller, params["options"], quota)
    else:
        summarizer = await _summarizer(params)
    summary = ""
    async for piece in summarize_long_streaming(
        summarizer,
        params["input"],
        context=params["context"],
        chunk_size=params["chunkSize"],
        chunk_overlap=params["chunkOverlap"],
        on_progress=lambda progress: caller.emit({"progress": asdict(progress)}),
    ):
        caller.emit({"text": piece})
        summary += piece
    return summary


async def _explain(params: Params, caller: Caller) -> Json:
    return [asdict(each) for each in explain(params["summary"], params["text"], utf16=True)]


METHODS: dict[str, Method] = {
    "create": _create,
    "measure": _measure,
    "summarize": _summarize,
    "summarizeLong": _summarize_long,
    "explain": _explain,
}
