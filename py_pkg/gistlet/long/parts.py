"""One level of the recursion: how a text is divided, and how much of each part a model reads."""

import asyncio
from bisect import bisect_left
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Protocol, Self

from gistlet.editing.openings import finished
from gistlet.errors import QuotaExceededError
from gistlet.long.chunks import split_text
from gistlet.options import Options
from gistlet.summarizer import Summarizer
from gistlet.summary.selection import Scope
from gistlet.summary.weights import Weights
from gistlet.summary.writer import Writer
from gistlet.text.document import Document, Sentence

_CLASSIC_CHUNK = 750  # tokens: about 3,000 characters
_CLASSIC_OVERLAP = 50
_LEAST_CHUNK = 16
_PARTS = 6
_MOST_PARTS_READ = 8
_EXCERPT = 2400  # characters
_SELECTED_SUMMARY = 600  # characters
_QUICK_MEASURE = 200_000  # characters


class AnySummarizer(Protocol):
    """Ours, or an adapter for the browser's own."""

    @property
    def input_quota(self) -> float: ...
    @property
    def options(self) -> Options: ...
    async def measure_input_usage(self, text: str, context: str = "") -> float: ...
    async def summarize(self, text: str, context: str = "") -> str: ...
    async def variant(self, *, type: str, format: str, length: str) -> Self: ...


@dataclass(frozen=True)
class Parts:
    summarizer: AnySummarizer
    context: str
    overhead: float
    """The usage of a call without its text."""
    chunk_size: int | None
    """None lets each part be as large as it must, since only an excerpt of it is read."""
    chunk_overlap: int
    is_split_asked_for: bool

    @classmethod
    async def plan(
        cls, summarizer: AnySummarizer, context: str, size: int | None, overlap: int | None
    ) -> Self:
        for name, value, least in (("chunk size", size, _LEAST_CHUNK), ("chunk overlap", overlap, 0)):
            if value is not None and (isinstance(value, bool) or not isinstance(value, int) or value < least):
                raise ValueError(f"The {name} is {value!r}; it must be a whole number of at least {least}.")
        if overlap is not None and 2 * overlap > (size or _CLASSIC_CHUNK):
            raise ValueError(
                f"The chunk overlap, {overlap}, is over half the chunk size, {size or _CLASSIC_CHUNK}."
            )
        overhead = max(0, await summarizer.measure_input_usage(".", context) - 1)
        room = summarizer.input_quota - overhead
        if room < _LEAST_CHUNK:
            message = "The context leaves no room for the text. Shorten it."
            raise QuotaExceededError(
                message, requested=int(overhead) + _LEAST_CHUNK, quota=int(summarizer.input_quota)
            )
        reads_all = summarizer.options.preference == "capability"
        chunk = int(min(size or _CLASSIC_CHUNK, room)) if size or overlap or reads_all else None
        overlap = (_CLASSIC_OVERLAP if reads_all and not size else 0) if overlap is None else overlap
        return cls(summarizer, context, overhead, chunk, min(overlap, (chunk or 0) // 2), size is not None)

    async def fits(self, text: str, *, is_first: bool) -> bool:
        is_limited = is_first and self.is_split_asked_for
        room = (
            self.chunk_size if is_limited and self.chunk_size else self.summarizer.input_quota - self.overhead
        )
        if len(text) > _QUICK_MEASURE and await self._measure(text[:_QUICK_MEASURE]) > room:
            return False
        return not text or await self._measure(text) <= room

    async def split(self, text: str) -> list[tuple[int, int]]:
        if self.chunk_size:
            return await split_text(text, self.chunk_size, self._measure, self.chunk_overlap)
        return await split_text(text, max(_LEAST_CHUNK, len(text) * 11 // (10 * _PARTS)), _characters)

    async def summarize(
        self, text: str, document: Document, spans: list[tuple[int, int]], weights: Weights
    ) -> AsyncIterator[str]:
        """Each part's summary. One that is empty or hardly shorter gives way to the part's best sentences."""
        summarizer = await self.summarizer.variant(type="tldr", format="plain-text", length="long")
        reads_all = summarizer.options.preference == "capability"
        is_read = reads_all or self.chunk_size is None or len(spans) <= _MOST_PARTS_READ
        starts, covered = [sentence.start for sentence in document.sentences], 0
        for start, end in spans:
            await asyncio.sleep(0)  # lets an abort in
            part = replace(
                document, sentences=document.sentences[bisect_left(starts, start) : bisect_left(starts, end)]
            )
            scope = Scope.LONG_TEXT if start == 0 and not part.speakers else Scope.PART
            writer = Writer(part, weights, scope=scope)
            room, covered, summary = (end - covered) * 2 // 3, end, ""
            if isinstance(summarizer, Summarizer):
                if part.sentences and is_read:
                    summary = " ".join(
                        [sentence async for sentence in summarizer.compose(part, weights, scope)]
                    )
            elif reads_all:
                summary = await summarizer.summarize(text[start:end], self.context)
            elif is_read and part.sentences:
                summary = await summarizer.summarize(await self._excerpt(writer), self.context)
            if not 0 < len(summary.strip()) <= room:
                summary = in_own_words(writer, min(room, _SELECTED_SUMMARY))
            yield summary.strip()

    async def _excerpt(self, writer: Writer) -> str:
        """The part's best sentences, as a text that fits the quota."""
        turns = groupby(_best(writer, _EXCERPT), lambda sentence: (sentence.block, sentence.speaker))
        excerpt = "\n".join(
            f"{speaker}: " * bool(speaker) + " ".join(finished(s.text) for s in turn)
            for (_, speaker), turn in turns
        )
        room = int(min(self.summarizer.input_quota - self.overhead, self.chunk_size or len(excerpt) * 4))
        spans = await split_text(excerpt, room, self._measure)
        return excerpt[: spans[0][1]] if spans else ""

    async def _measure(self, text: str) -> int:
        return round(await self.summarizer.measure_input_usage(text, self.context) - self.overhead)


async def _characters(text: str) -> int:
    return len(text)


def in_own_words(writer: Writer, characters: int) -> str:
    """A summary by selection alone."""
    return " ".join(map(writer.plain, _best(writer, characters)))


def _best(writer: Writer, characters: int) -> list[Sentence]:
    """In the text's order: as many as fit, and at least one."""
    best: list[Sentence] = []
    for sentence in writer.ranked():
        characters -= len(sentence.text) + 1
        if best and characters < 0:
            break
        best.append(sentence)
    return sorted(best, key=lambda sentence: sentence.start)
