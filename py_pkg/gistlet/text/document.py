"""A text as a list of clean sentences, each of which knows its place in the original."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from gistlet.text.blocks import Block, is_ended, page_furniture, read_blocks
from gistlet.text.cleaning import clean, strip_invisible
from gistlet.text.detection import detect_language
from gistlet.text.lexicon import Lexicon, lexicon
from gistlet.text.sentences import sentence_spans
from gistlet.text.tracked import TrackedText
from gistlet.text.words import UNSPACED, WORD, count_words

_WIDE = f"{UNSPACED}\u3001-\u303f\uff01-\uff5e"
_WRAPPED_WIDE = re.compile(rf"(?<=[{_WIDE}])[ \t]*+\n\s*+|(?<=\S)\n(?=[{_WIDE}])")
_WRAPPED_HYPHEN = re.compile(r"(?<=\w-)\n\s*(?=\w)")
_LOOSE_PUNCTUATION = re.compile(r" (?=[,.](?: |$)|['’](?:s|re|ve|ll|d|m)\b|n't\b)")
_OPENING_QUOTE = re.compile(r"(?:^|(?<=[\s:(]))[\"'‘](?=\S)|[“«„「]")
_CLOSING_QUOTE = re.compile(r"(?<=\S)\"(?!\w)|(?<=[.,!?])['’]|(?<=[^s\s])['’](?!\w)|[”»」]")
_INNER_WORD = re.compile(r"(?<=[a-z,] )\w+")
_COMMON_ENDING = re.compile(
    r"(?:[^aeius]s|ies|al|ous|ive|ing|ed|ly|tion|ment|one|body|^Two|^Three|^Six|^People|^Police)$"
)
_MOST_HEADING_WORDS = 14
_MOST_MARKUP = 200


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    start: int
    end: int
    terms: tuple[str, ...]
    kind: str  # "prose", "item", "heading" or "other" (code, tables)
    block: int
    speaker: str = ""
    is_quoted: bool = False
    """It begins inside someone's quoted words."""


@dataclass(frozen=True)
class Document:
    sentences: tuple[Sentence, ...]
    lexicon: Lexicon
    speakers: tuple[str, ...]
    """Those who speak, if it is a transcript."""

    @property
    def language(self) -> str:
        return self.lexicon.language

    @property
    def body(self) -> list[Sentence]:
        """Without headings, tables and code, unless there is nothing else."""
        return [s for s in self.sentences if s.kind in ("prose", "item")] or list(self.sentences)

    def opens_with_name(self, text: str) -> bool:
        """Whether its first capital would stay in mid-sentence, going by the document's own spelling."""
        first, second, *_ = [*WORD.findall(text.replace("'s ", " ").replace("’s ", " ")), "", ""]
        if first in ("I", "Mr", "Mrs", "Ms") or not first.istitle():
            return True
        if not self.lexicon.is_content(first.lower()) or first.lower() in self.lexicon.hedges:
            return first in ("May", "Will") and second not in ("I", "we", "you")
        is_common = first.lower() in self._inner_words or (
            _COMMON_ENDING.search(first) and not second.istitle()
        )
        is_singular = first.endswith("s") and second in ("is", "was", "has")
        return first in self._inner_words or is_singular or not is_common

    @cached_property
    def _inner_words(self) -> set[str]:
        return {word for sentence in self.sentences for word in _INNER_WORD.findall(sentence.text)}


def read_document(text: str, *, language: str | None = None) -> Document:
    """A text that is not blank has at least one sentence."""
    reading = Reading(text, language)
    return reading.document(reading.sentences())


class Reading:
    """The steps of `read_document`, for a caller that wants to pause along the way."""

    def __init__(self, text: str, language: str | None = None) -> None:
        self._text = text
        self._tracked = clean(text)
        if furniture := page_furniture(self._tracked.text):
            self._tracked.replace(furniture, _page_break)
        self._words = lexicon(language or detect_language(self._tracked.text))
        self._blocks = read_blocks(self._tracked.text)

    def sentences(self) -> Iterator[Sentence]:
        for index, block in enumerate(self._blocks):
            yield from _sentences(self._tracked, block, index, self._words)

    def document(self, sentences: Iterable[Sentence]) -> Document:
        speakers = dict.fromkeys(block.speaker for block in self._blocks if block.speaker)
        return Document(tuple(sentences) or self._markup_alone(), self._words, tuple(speakers))

    def _markup_alone(self) -> tuple[Sentence, ...]:
        visible = " ".join(strip_invisible(self._text).split())[:_MOST_MARKUP]
        return (Sentence(visible, 0, len(self._text), (), "other", 0),) if visible else ()


def _page_break(furniture: re.Match[str]) -> str:
    """A sentence may run on from one page to the next."""
    return "\n\n" if is_ended(furniture.string[max(0, furniture.start() - 8) : furniture.start()]) else "\n"


def _sentences(tracked: TrackedText, block: Block, index: int, words: Lexicon) -> Iterator[Sentence]:
    spans = list(sentence_spans(tracked.text, block.start, block.end, words.language))
    in_quote = False
    for start, end in spans:
        text = _unwrapped(tracked.text[start:end])
        if block.kind == "other":
            text = ", ".join(filter(None, map(str.strip, text.split("|"))))
        if not text:
            continue
        is_title = (
            len(spans) == 1
            and not block.speaker
            and not is_ended(text)
            and count_words(text) <= _MOST_HEADING_WORDS
        )
        kind = "heading" if block.kind == "prose" and is_title else block.kind
        is_quoted = in_quote or bool(_OPENING_QUOTE.match(text))
        yield Sentence(
            text,
            *tracked.original_span(start, end),
            tuple(words.terms(text)),
            kind,
            index,
            block.speaker,
            is_quoted,
        )
        balance = len(_OPENING_QUOTE.findall(text)) - len(_CLOSING_QUOTE.findall(text))
        in_quote = in_quote if balance == 0 else balance > 0 and words.language != "de"


def _unwrapped(text: str) -> str:
    if "\n" in text:
        text = _WRAPPED_HYPHEN.sub("", _WRAPPED_WIDE.sub("", text))
    return _LOOSE_PUNCTUATION.sub("", " ".join(text.split()))
