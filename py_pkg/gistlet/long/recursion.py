"""Split, summarize the parts, join, and repeat until the rest fits one last summary."""

import asyncio
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from gistlet.errors import QuotaExceededError
from gistlet.languages import check_text_language
from gistlet.long.parts import AnySummarizer, Parts, in_own_words
from gistlet.long.verification import verified, verified_foreign
from gistlet.summarizer import Summarizer, require_text
from gistlet.summary.selection import Scope
from gistlet.summary.weights import weigh
from gistlet.summary.writer import Writer
from gistlet.text.cleaning import is_blank
from gistlet.text.document import Document, Reading

MOST_CHARACTERS = 12_000_000
_SENTENCES_BETWEEN_PAUSES = 2000


@dataclass(frozen=True)
class Progress:
    level: int
    """0 while summarizing the text's parts, 1 for the parts of their joined summaries, and so on."""
    done: int
    total: int
    summaries: tuple[str, ...]
    """Of this level's parts so far."""


async def summarize_long(
    summarizer: AnySummarizer,
    text: str,
    context: str = "",
    *,
    chunk_size: int | None = None,
    chunk_overlap: int | None = None,
    on_progress: Callable[[Progress], object] | None = None,
) -> str:
    pieces = summarize_long_streaming(
        summarizer, text, context, chunk_size=chunk_size, chunk_overlap=chunk_overlap, on_progress=on_progress
    )
    return "".join([piece async for piece in pieces])


async def summarize_long_streaming(
    summarizer: AnySummarizer,
    text: str,
    context: str = "",
    *,
    chunk_size: int | None = None,
    chunk_overlap: int | None = None,
    on_progress: Callable[[Progress], object] | None = None,
) -> AsyncIterator[str]:
    """`chunk_size` and `chunk_overlap` are in the summarizer's units of usage, which for ours are tokens."""
    if len(require_text(text)) > MOST_CHARACTERS:
        message = f"The text has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}."
        raise QuotaExceededError(message, requested=len(text), quota=MOST_CHARACTERS)
    parts = await Parts.plan(summarizer, context, chunk_size, chunk_overlap)
    if is_blank(text):
        return
    if isinstance(summarizer, Summarizer) and await parts.fits(text, is_first=True):
        async for piece in summarizer.summarize_streaming(text, context):
            yield piece
        return

    original = document = await _read(text)
    if isinstance(summarizer, Summarizer):
        check_text_language(original, summarizer.options)
    weights = weigh(original, f"{summarizer.options.shared_context}\n{context}")
    report, level = on_progress or (lambda _: None), 0
    while not await parts.fits(text, is_first=level == 0):
        spans, summaries = await parts.split(text), list[str]()
        report(Progress(level, 0, len(spans), ()))
        async for summary in parts.summarize(text, document, spans, weights):
            summaries.append(summary)
            report(Progress(level, len(summaries), len(spans), tuple(summaries)))
        limit, text = len(text) * 3 // 4, "\n\n".join(filter(None, summaries))
        document, level = await _read(text, original.language), level + 1
        if len(text) > limit:
            # However badly the parts were shortened, the text shrinks, so the loop ends.
            text = in_own_words(Writer(document, weights), limit // 2)[:limit]
            document = await _read(text, original.language)

    if isinstance(summarizer, Summarizer):
        claims = summarizer.compose(document if document.sentences else original, weights, Scope.LONG_TEXT)
        pieces = verified(claims, original, weights, summarizer.options)
    else:
        pieces = verified_foreign(
            await summarizer.summarize(text, context), original, weights, summarizer.options
        )
    async for piece in pieces:
        yield piece


async def _read(text: str, language: str | None = None) -> Document:
    reading = Reading(text, language)
    sentences = []
    for sentence in reading.sentences():
        sentences.append(sentence)
        if len(sentences) % _SENTENCES_BETWEEN_PAUSES == 0:
            await asyncio.sleep(0)  # lets an abort in
    return reading.document(sentences)
