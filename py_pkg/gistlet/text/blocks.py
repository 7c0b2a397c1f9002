"""Groups lines into blocks: undoes hard wrapping, finds speakers, and sets aside page furniture."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

END_MARKS = ".!?…。！？؟।"
CLOSERS = "\"'”’»)）」』"

_LINE = re.compile(r"^.*$", re.MULTILINE)
_ENDED = re.compile(f"[{END_MARKS}][{CLOSERS}]*$")
_FENCE = re.compile(r"```|~~~")
_HEADING_MARK = re.compile(r"#{1,6} +|(?:Subject|Title): +|CHAPTER [\dIVXLC]+\. +")
_ITEM_MARK = re.compile(r"(?:[-*+•‣◦▪]|\d{1,2}[.)]|\(?[a-z\d]\))\s+|[•・]")
_SPEAKER = re.compile(
    r"(?:\[[^\[\]]{4,30}\] ?"
    r"|\(?\d{1,2}:\d\d(?::\d\d)?\)? )?([#@]?[^\W\d_][\w#.'’ -]{0,39}?)(?: ?\([^()]{1,60}\))?(?:: |:$|：)\s*"
)
_FIELD_NAMES = re.compile(
    r"(?:notes?|warning|tip|subject|date|from|to|cc|re|examples?|step|source|title|author|summary|update|error|info|name|parameters|command|figure|table|chapter)\b",
    re.IGNORECASE,
)
_TABULAR = re.compile(r"\|.*\||\S\t+\S.*\t|\S {3,}\S+.* {3,}\S|\.{5}|^[\W_]+$")
_PAGE_NUMBER = re.compile(
    r"\[?(?:page|seite|página) \d+(?: (?:of|von|de) \d+)?\]?$|^- ?\d+ ?-$", re.IGNORECASE
)
_DIGITS = re.compile(r"\d+")
_WRAP_WIDTHS = range(28, 140)
_SHORT_LINE = 120
_NEARBY_LINES = 4
_ENDING = 16  # characters


@dataclass(slots=True)
class Block:
    start: int
    end: int
    kind: str  # "prose", "item", "heading" or "other"
    speaker: str = ""


@dataclass(slots=True)
class _Line:
    start: int
    text: str
    width: int


def is_ended(text: str) -> bool:
    return bool(_ENDED.search(text[-8:]))


def page_furniture(text: str) -> re.Pattern[str] | None:
    """Matches running headers and page numbers, with the blank lines around them."""
    lines = ["", *(line.strip() for line in text.split("\n")), ""]
    numbered, repeated = set(), list[str]()
    for above, line, below in zip(lines, lines[1:], lines[2:], strict=False):
        if not 0 < len(line) <= _SHORT_LINE or is_ended(line):
            continue
        if _PAGE_NUMBER.search(line) and (not (above and below) or _PAGE_NUMBER.match(line)):
            numbered.add(_DIGITS.sub("0", line))
        elif not above and not below and not _SPEAKER.match(line) and not _FENCE.match(line):
            repeated.append(line if not line.isdigit() else "0")
    shapes = sorted(numbered) + [line for line, count in Counter(repeated).most_common(8) if count >= 3]
    if not shapes:
        return None
    furniture = "|".join(_DIGITS.sub(r"\\d+", re.escape(shape)) for shape in shapes[:16])
    return re.compile(
        rf"(?:(?<=\S)|\A)(?:(?:[ \t]*+\n|\A)\s*+(?:{furniture})[ \t]*+(?=\n|\Z))+(?:[ \t]*+\n)*"
    )


def read_blocks(text: str) -> list[Block]:
    lines = [
        _Line(match.end() - len(match[0].lstrip()), match[0].strip(), len(match[0].rstrip()))
        for match in _LINE.finditer(text)
    ]
    has_speakers = _is_transcript(lines)
    blocks: list[Block] = []
    in_code = False
    for is_text, group in groupby(lines, key=lambda line: bool(line.text)):
        for line, is_continuation in _with_continuations(list(group)) if is_text else ():
            block = _classify(line, has_speakers)
            if _FENCE.match(line.text):
                in_code = not in_code and line.text.count(line.text[:3]) == 1
                block.kind = "other"
            elif in_code:
                block.kind = "other"
            previous = blocks[-1] if blocks and blocks[-1].kind in ("prose", "item") else None
            if previous and _continues(
                text[max(previous.start, previous.end - _ENDING) : previous.end], line, block, is_continuation
            ):
                previous.end = block.end
                continue
            if has_speakers and blocks and not block.speaker and not line.text.startswith("["):
                block.speaker = blocks[-1].speaker
            blocks.append(block)
    return blocks


def _continues(ending: str, line: _Line, block: Block, is_continuation: bool) -> bool:
    if block.speaker or block.kind in ("heading", "other"):
        return False
    is_lone_word = " " not in ending and len(ending) < _ENDING
    if block.kind == "item":
        # A dash or a number can land at the start of a wrapped line.
        return (
            is_continuation and ending[-1:].isalpha() and line.text[0] != "•" and line.width == len(line.text)
        )
    return is_continuation or (line.text[0].islower() and not is_ended(ending) and not is_lone_word)


def _with_continuations(paragraph: list[_Line]) -> Iterator[tuple[_Line, bool]]:
    """A line continues the one above if its first word would hardly have fitted there."""
    is_list = sum(bool(_ITEM_MARK.match(line.text)) for line in paragraph) > 1
    widths = [line.width for line in paragraph]
    yield paragraph[0], False
    for index, line in enumerate(paragraph[1:], 1):
        width = max(widths[max(0, index - _NEARBY_LINES) : index + _NEARBY_LINES])
        first_word = min(len(line.text.partition(" ")[0]), 20)
        is_full = width in _WRAP_WIDTHS and widths[index - 1] + 1 + first_word >= 0.85 * width
        yield line, is_full and not (is_list and _ITEM_MARK.match(line.text))


def _classify(line: _Line, has_speakers: bool) -> Block:
    end = line.start + len(line.text)
    if has_speakers and (label := _speaker_label(line.text)):
        return Block(line.start + label.end(), end, "prose", label[1].strip())
    if mark := _HEADING_MARK.match(line.text):
        return Block(line.start + mark.end(), end, "heading")
    is_tabular = len(line.text) < 2 * _SHORT_LINE and _TABULAR.search(line.text) and not is_ended(line.text)
    if is_tabular or line.text.startswith("|"):
        return Block(line.start, end, "other")
    if mark := _ITEM_MARK.match(line.text):
        return Block(line.start + mark.end(), end, "item")
    return Block(line.start, end, "prose")


def _speaker_label(line: str) -> re.Match[str] | None:
    label = _SPEAKER.match(line)
    if not label or _FIELD_NAMES.match(label[1]):
        return None
    words = label[1].split()
    return label if len(words) == 1 or (len(words) <= 5 and not words[-1].islower()) else None


def _is_transcript(lines: list[_Line]) -> bool:
    """Turns start near the top, and either make up every line or come from speakers who speak again."""
    written = [
        line.text for line in lines if line.text and not (line.text[0] == "[" and line.text[-1] == "]")
    ]
    speakers = Counter(label[1] for line in written if (label := _speaker_label(line)))
    turns = speakers.total()
    if not any(map(_speaker_label, written[:6])):
        return False
    is_short_exchange = len(speakers) <= 3 and turns == len(written) > 1
    return is_short_exchange or (turns >= max(3, 1.4 * len(speakers)) and turns * 12 >= len(written))
