"""Splits a text at its strongest boundaries into chunks that fit a budget."""

import re
from collections.abc import Awaitable, Callable

from gistlet.text.blocks import CLOSERS

Measure = Callable[[str], Awaitable[int]]

_BOUNDARIES = [
    re.compile(pattern)
    for pattern in (
        r"\n(?=#{1,6} |(?i:chapter|section|part) [\dIVX]|\d+(?:\.\d+)*\.? +[A-Z])|\f"
        r"|(?:\r?\n){3,}",  # sections
        r"\n[ \t]{0,80}\r?\n",  # paragraphs
        rf"[.!?…][{CLOSERS}]?\s|[。！？][{CLOSERS}]?",  # sentences
        r"[\r\n]",
        r"\s",
        r"[，、；]",
    )
]
_JOINS_THE_PREVIOUS = re.compile("[\u0300-\u036f\u200d\ufe0f\U0001f3fb-\U0001f3ff]")
_SPACE = re.compile(r"\s")
_MARGIN = 0.97


async def split_text(text: str, budget: int, measure: Measure, overlap: int = 0) -> list[tuple[int, int]]:
    """Spans that cover the text in order, each measuring at most `budget` and sharing at most `overlap`.

    Only a single character that alone measures more than the budget exceeds it.
    """
    spans: list[tuple[int, int]] = []
    start, covered, characters_per_unit = 0, 0, 4.0
    while covered < len(text):
        reach = max(1, int(budget * characters_per_unit * _MARGIN))
        while True:
            end = _cut(text, covered, max(covered + 1, start + reach))
            size = await measure(text[start:end])
            if size <= budget or end == start + 1:
                break
            if end == covered + 1:
                start = covered
            reach = min(end - start - 1, int((end - start) * budget / size * _MARGIN))
        spans.append((start, end))
        characters_per_unit = min(2 * characters_per_unit, max(0.25, (end - start) / max(1, size)))
        start, covered = (
            await _overlap_start(text, start, end, int(overlap * characters_per_unit), overlap, measure),
            end,
        )
    return spans


def _cut(text: str, start: int, limit: int) -> int:
    """The strongest boundary in the later half, else the last space at all, else between two characters."""
    if limit >= len(text):
        return len(text)
    middle = (start + limit) // 2
    for boundary, earliest in [*((boundary, middle) for boundary in _BOUNDARIES), (_SPACE, start)]:
        if ends := [match.end() for match in boundary.finditer(text, earliest, limit)]:
            return ends[-1]
    cut = limit
    while cut > middle + 1 and (_JOINS_THE_PREVIOUS.match(text, cut) or text[cut - 1] == "\u200d"):
        cut -= 1
    return cut


async def _overlap_start(
    text: str, start: int, end: int, characters: int, overlap: int, measure: Measure
) -> int:
    """The next chunk repeats whole sentences if any fit, else whole words."""
    while characters > 0 and end < len(text):
        earliest = max((start + end + 1) // 2, end - characters)
        match = _BOUNDARIES[2].search(text, earliest, end - 2) or _SPACE.search(text, earliest, end - 1)
        if not match:
            break
        if await measure(text[match.end() : end]) <= overlap:
            return match.end()
        characters = characters * 2 // 3
    return end
