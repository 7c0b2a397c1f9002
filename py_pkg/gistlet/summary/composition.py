"""Turns a document into the sentences of its summary."""

import math
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass

from gistlet.options import Options
from gistlet.summary.headline import write_headline
from gistlet.summary.selection import Scope, choose
from gistlet.summary.standing import is_furniture
from gistlet.summary.teaser import write_invitation
from gistlet.summary.topic import introduce
from gistlet.summary.writer import Writer
from gistlet.text.document import Sentence
from gistlet.text.words import count_words


@dataclass(frozen=True)
class _Size:
    share_of_sentences: float
    """A summary of a short text must still leave something out."""
    words_per_sentence: int
    share_of_words: float
    paragraph_words: tuple[int, int]
    """The least and the most that a paragraph's budget can be."""


_SIZES = {
    "short": _Size(0.5, 18, 0, (0, 0)),
    "medium": _Size(0.65, 16, 0.2, (22, 68)),
    "long": _Size(0.8, 28, 0.45, (55, 170)),
}
_WORDS_IN_A_LONE_SENTENCE = 26
_TURNS_WORTH_INTRODUCING = 4
_ENOUGH_TO_SIZE_BY = 1000  # sentences


async def compose(writer: Writer, options: Options) -> AsyncIterator[str]:
    document = writer.document
    if options.type == "headline":
        yield await write_headline(writer, options.limit)
        return
    size = _SIZES[options.length]
    content = [s for s in document.body[:_ENOUGH_TO_SIZE_BY] if not is_furniture(s)] or document.body
    count = min(options.limit, math.ceil(size.share_of_sentences * len(content)))
    words = size.words_per_sentence if count > 1 else _WORDS_IN_A_LONE_SENTENCE
    said: list[str] = []
    is_whole_conversation = writer.scope is not Scope.PART and len(content) >= _TURNS_WORTH_INTRODUCING
    if options.type == "tldr" and count > 1 and is_whole_conversation and (introduction := introduce(writer)):
        said.append(introduction)
        yield introduction
    chosen = choose(document, writer.ranked(), count - len(said))
    if options.type == "tldr":
        chosen = _within_budget(chosen, content, writer, size, least=options.length_rank + 1 - len(said))
    # A teaser holds one point back, and asks about it instead.
    withheld = chosen.pop() if options.type == "teaser" else None
    for sentence in sorted(chosen, key=lambda sentence: sentence.start):
        if (text := await writer.shorten(sentence, words)) not in said:
            said.append(text)
            yield text
    if withheld:
        yield await write_invitation(writer, withheld)


def _within_budget(
    chosen: list[Sentence], content: Sequence[Sentence], writer: Writer, size: _Size, least: int
) -> list[Sentence]:
    """Drops the last choices, so a sentence never outlives one that it leans on."""
    fewest, most = size.paragraph_words
    source_words = sum(count_words(sentence.text) for sentence in content)
    budget = min(most, max(fewest, size.share_of_words * source_words))
    for index, sentence in enumerate(chosen):
        budget -= count_words(writer.trimmed(writer.plain(sentence), size.words_per_sentence))
        if budget < 0 and index >= max(1, least):
            return chosen[:index]
    return chosen
