"""Text that can be edited and still say where each position was in the original."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class _Edits:
    """One pass of replacements: where each one lies now, and where it lay before."""

    starts: list[int] = field(default_factory=list)
    spans: list[tuple[int, int, int]] = field(default_factory=list)  # end, old start, old end

    def before(self, position: int, is_end: bool) -> int:
        index = (bisect_left if is_end else bisect_right)(self.starts, position) - 1
        if index < 0:
            return position
        end, old_start, old_end = self.spans[index]
        if position < end:
            return old_end if is_end else old_start
        return old_end + position - end


class TrackedText:
    def __init__(self, text: str) -> None:
        self.text = text
        self._passes: list[_Edits] = []

    def replace(self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]) -> None:
        edits, growth = _Edits(), 0

        def record(match: re.Match[str]) -> str:
            nonlocal growth
            new = replacement if isinstance(replacement, str) else replacement(match)
            start, end = match.span()
            if len(new) != end - start:
                edits.starts.append(start + growth)
                edits.spans.append((start + growth + len(new), start, end))
                growth += len(new) - (end - start)
            return new

        self.text = pattern.sub(record, self.text)
        if edits.starts:
            self._passes.append(edits)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        for edits in reversed(self._passes):
            start, end = edits.before(start, is_end=False), edits.before(end, is_end=True)
        return start, end
