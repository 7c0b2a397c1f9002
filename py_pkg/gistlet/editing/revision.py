"""Checks the model's draft against the one sentence it rewrote, edit by edit, and undoes the unsafe edits.

With one source sentence, a draft cannot borrow a cause, a time or a description from another. What is left
to check is that nothing was added or moved, and that what was dropped did not carry the rest's meaning.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from gistlet.editing.clauses import FEWEST_WORDS
from gistlet.editing.grammar import ARTICLES, GRAMMARS
from gistlet.editing.omissions import evident_omissions, may_omit
from gistlet.editing.openings import capitalized
from gistlet.editing.tokens import TOKEN, Tokens
from gistlet.text.lexicon import Lexicon
from gistlet.text.words import count_words, fold

Worth = Callable[[str], float]

_SAME_MEANING = {
    "has been": "was",
    "have been": "were",
    "in order to": "to",
    "whether": "if",
    "prior to": "before",
}
_LEAST_WORTH_KEPT = 0.6
_LONGEST_GAP = 14  # tokens
_VOWEL_SOUND = re.compile(r"(?!eu|one|uni|us[eu])[aeiou]|hour|hon", re.IGNORECASE)


@dataclass(frozen=True)
class _Edit:
    start: int
    end: int
    written: tuple[str, ...] = ()


def revise(sentence: str, draft: str, words: Lexicon, worth: Worth) -> str:
    """The sentence with those of the draft's edits that keep it true, and keep most of its worth."""
    source = Tokens(sentence, words)
    written = [fold(token) for token in TOKEN.findall(draft.rstrip(".!"))]
    changes = SequenceMatcher(None, source.words[: source.stop], written, autojunk=False).get_opcodes()
    edits = [_Edit(start, end, tuple(written[a:b])) for kind, start, end, a, b in changes if kind != "equal"]
    added = set(words.terms(" ".join(word for edit in edits for word in edit.written)))
    kept: list[_Edit] = []
    for edit in edits:
        # Words that turn up elsewhere were moved, not dropped, and the sentence may need them.
        is_moved = not added.isdisjoint(words.terms(source.phrase(edit.start, edit.end)))
        for safe in [] if is_moved else _safe_parts(source, edit):
            is_apart = all(safe.start >= other.end or safe.end <= other.start for other in kept)
            if is_apart and worth(_apply(source, [*kept, safe])) >= _LEAST_WORTH_KEPT * worth(sentence):
                kept.append(safe)
    revised = _apply(source, kept)
    return revised if count_words(revised) >= FEWEST_WORDS else sentence


def shorter_forms(sentence: str, words: Lexicon) -> list[str]:
    """The sentence with one evident omission made, for each such omission."""
    if words.language not in GRAMMARS:
        return []
    source = Tokens(sentence, words)
    forms = (_apply(source, [_Edit(*span)]) for span in evident_omissions(source))
    return [form for form in forms if FEWEST_WORDS <= count_words(form) < count_words(sentence)]


def safe_forms(sentence: str, words: Lexicon, worth: Worth) -> list[str]:
    """The sentence with a few words left out of its middle, in each way that keeps it true.

    Not all of them are good grammar.
    """
    source = Tokens(sentence, words)
    spans = (
        (start, end)
        for start in range(1, source.stop)
        for end in range(start + 1, min(source.stop, start + _LONGEST_GAP))
    )
    forms = (_apply(source, [_Edit(*span)]) for span in spans if may_omit(source, *span))
    return [form for form in forms if worth(form) >= _LEAST_WORTH_KEPT * worth(sentence)]


def trim(sentence: str, words: Lexicon, worth: Worth, most_words: int) -> str:
    """Makes evident omissions, the least informative first, until it is short enough or none is left."""
    least = _LEAST_WORTH_KEPT * worth(sentence)
    while (length := count_words(sentence)) > most_words:
        forms = [form for form in shorter_forms(sentence, words) if worth(form) >= least]
        if not forms:
            break
        losses = {form: (worth(sentence) - worth(form)) / (length - count_words(form)) for form in forms}
        sentence = min(forms, key=losses.__getitem__)
    return sentence


def _safe_parts(source: Tokens, edit: _Edit) -> Iterator[_Edit]:
    """The edit, if it is safe, and then its safe parts."""
    start, end = edit.start, edit.end
    for width in (1, 2, 3):
        if end - width >= start and _SAME_MEANING.get(source.phrase(end - width, end)) == " ".join(
            edit.written
        ):
            yield _Edit(end - width, end, edit.written)
            end, edit = end - width, _Edit(start, end - width)
    if {*ARTICLES, ","}.issuperset(edit.written):
        end = min(end, source.claim_end)
        # A diff cannot tell which of two equal commas or articles stayed, and "a" may have become "an".
        spans = [(start + (bool(edit.written) and source.word(start) in ARTICLES), end)]
        spans += [(start - 1, end - 1)] * (source.word(start - 1) == source.word(end - 1))
        spans += [(start + 1, end + 1)] * (source.word(start) == source.word(end))
        spans += [(start, end - 1)] * (source.word(end - 1) in ("has", "have"))
        yield from (_Edit(*span) for span in spans if may_omit(source, *span))
    yield from (_Edit(*span) for span in evident_omissions(source) if start <= span[0] and span[1] <= end)


def _apply(source: Tokens, edits: list[_Edit]) -> str:
    matches, text = source.matches, source.text
    for edit in sorted(edits, key=lambda edit: -edit.start):
        before = text[: matches[edit.start].start()].rstrip()
        after = " ".join(("", *edit.written)) + text[matches[edit.end - 1].end() :]
        if source.word(edit.start - 1) in ("a", "an") and after[1:2].isalpha():
            before = before[: matches[edit.start - 1].start() + 1] + "n" * bool(_VOWEL_SOUND.match(after, 1))
        text = before + after
    return capitalized(text.strip())
