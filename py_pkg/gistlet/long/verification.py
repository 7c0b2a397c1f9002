"""Checks a long text's final summary against the text itself, since each level could have drifted."""

import re
from collections.abc import AsyncIterator, Iterable

from gistlet.options import Options
from gistlet.summary.evidence import Evidence
from gistlet.summary.headline import write_headline
from gistlet.summary.rendering import render
from gistlet.summary.selection import Scope, repeats
from gistlet.summary.standing import standing
from gistlet.summary.weights import Weights
from gistlet.summary.writer import Writer
from gistlet.text.document import Document, read_document

_FIT_TO_REPLACE = 0.3
_ESCAPED = re.compile(r"\\([^\w\s]|_)")


def verified(
    claims: AsyncIterator[str], original: Document, weights: Weights, options: Options
) -> AsyncIterator[str]:
    """Renders the claims, with the text's own words in place of any that it does not support."""
    return render(_repaired(claims, Writer(original, weights, scope=Scope.LONG_TEXT), options), options)


def verified_foreign(
    summary: str, original: Document, weights: Weights, options: Options
) -> AsyncIterator[str]:
    """The same for another summarizer's finished text. A translation cannot be checked, so it passes."""
    written = read_document(_ESCAPED.sub(r"\1", summary))
    wanted = (options.output_language or original.language).partition("-")[0].lower()
    if wanted != original.language and written.sentences:
        return _each([summary])
    return verified(_each(sentence.text for sentence in written.sentences), original, weights, options)


async def _each(items: Iterable[str]) -> AsyncIterator[str]:
    for item in items:
        yield item


async def _repaired(claims: AsyncIterator[str], writer: Writer, options: Options) -> AsyncIterator[str]:
    evidence, words = Evidence(writer.document), writer.document.lexicon
    said: list[list[str]] = []
    async for claim in claims:
        if not evidence.supports(claim):
            fit = (
                passage for passage in evidence.passages(claim) if standing(passage, words) >= _FIT_TO_REPLACE
            )
            claim = "" if options.type == "headline" else next(map(writer.plain, fit), "")
        is_full = len(said) == (1 if options.type == "headline" else options.limit)
        if claim and not is_full and not repeats(words.terms(claim), said):
            said.append(words.terms(claim))
            yield claim
    if not said:
        yield (
            await write_headline(writer, options.limit)
            if options.type == "headline"
            else writer.plain(next(writer.ranked()))
        )
