"""Where in the text each sentence of a summary comes from."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass

from gistlet.summarizer import require_text
from gistlet.summary.evidence import Evidence
from gistlet.text.document import read_document

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


@dataclass(frozen=True)
class Passage:
    start: int
    end: int


@dataclass(frozen=True)
class Explanation:
    sentence: str
    """Equal to `summary[start:end]`."""
    start: int
    end: int
    passages: tuple[Passage, ...]
    """Offsets in the text, in order. Empty when nothing in the text resembles the sentence."""


def explain(summary: str, text: str, utf16: bool = False) -> list[Explanation]:
    """With `utf16`, offsets count UTF-16 units as JavaScript does."""
    document = read_document(require_text(text))
    evidence = Evidence(document)
    in_summary, in_text = _offsets(require_text(summary), utf16), _offsets(text, utf16)
    return [
        Explanation(
            summary[claim.start : claim.end],
            in_summary(claim.start),
            in_summary(claim.end),
            tuple(
                Passage(in_text(found.start), in_text(found.end))
                for found in sorted(evidence.passages(claim.text), key=lambda found: found.start)
            ),
        )
        for claim in read_document(summary, language=document.language).sentences
    ]


def _offsets(text: str, utf16: bool) -> Callable[[int], int]:
    doubled = [match.start() for match in _ASTRAL.finditer(text)] if utf16 else []
    return lambda position: position + bisect_left(doubled, position)
