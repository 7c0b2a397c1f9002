"""Checks the model's draft against the one sentence it rewrote, edit by edit, and undoes the unsafe edits.

With one source sentence, a draft cannot borrow a cause, a time or a description from another. What is left to
check is that nothing was added or moved, and that what was dropped did not carry the rest's meaning.
"""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher

from gistlet.summary.grammar import ARTICLES, GRAMMARS, is_participle
from gistlet.summary.omissions import TOKEN, Omissions, is_open
from gistlet.summary.selection import Weights
from gistlet.summary.standing import capitalized, without_connective
from gistlet.text.lexicon import Lexicon
from gistlet.text.words import count_words, fold, stem

_DATELINE = re.compile(
    r"^(?:[\w.,'-]+ ){0,4}\((?:CNN|AP|AFP|UPI|BBC|Reuters|dpa|EFE)\) ?(?:[-–—]+ )?|^[A-Z]{4,}[A-Z ,.]{0,20} [–—-]{1,2} (?=[A-Z][a-z ])"
)
_ASIDE = re.compile(r" \((?![A-Z]+s?\))[^()]{1,120}\)(?=[ ,.])|（[^（）]{1,60}）")
_SAME_MEANING = {
    ("has been", "was"),
    ("have been", "were"),
    ("in order to", "to"),
    ("whether", "if"),
    ("following", "after"),
}
_HEADLINE_DROPS = ARTICLES | {"is", "are", "was", "were", "has", "have", "been"}
_FEWEST_WORDS = 5
_DEEPEST_TRIM = 0.6


@dataclass(frozen=True)
class _Edit:
    start: int
    end: int
    written: tuple[str, ...] = ()


def tidy(sentence: str, words: Lexicon) -> str:
    """Drops what never harms grammar: a dateline, an opening connective, a plain aside in brackets."""
    text = without_connective(_DATELINE.sub("", sentence) or sentence, words)

    def without_aside(aside: re.Match[str]) -> str:
        inside = fold(aside[0])
        is_marked = any(
            marker in inside
            for marker in words.negations | words.hedges | {"only", "or ", "at least", "up to"}
        )
        return aside[0] if is_marked or is_open(text[: aside.start()]) else ""

    return capitalized(_ASIDE.sub(without_aside, text))


def revise(sentence: str, draft: str, words: Lexicon, *, is_headline: bool = False) -> str:
    """The sentence with those of the draft's edits that keep it true."""
    source = Omissions(sentence, words)
    written = [fold(token) for token in TOKEN.findall(draft.rstrip(".!"))]
    matcher = SequenceMatcher(None, source.words[: source.stop], written, autojunk=False)
    edits = [
        _Edit(a, b, tuple(written[c:d])) for kind, a, b, c, d in matcher.get_opcodes() if kind != "equal"
    ]
    added = {stem(word, words.language) for edit in edits for word in edit.written if words.is_content(word)}
    kept = []
    for edit in edits:
        # Words that turn up elsewhere were moved, not dropped, and the sentence may need them.
        is_moved = added.intersection(
            stem(word, words.language) for word in source.words[edit.start : edit.end]
        )
        safe = _headline_form(source, edit) if is_headline else None
        if safe := safe or (None if is_moved else _safe_form(source, edit)):
            kept.append(safe)
    revised = _apply(sentence, source, kept)
    return revised if count_words(revised) >= _FEWEST_WORDS - is_headline else sentence


def shorter_forms(sentence: str, words: Lexicon, *, is_headline: bool = False) -> list[str]:
    """The sentence with one evident omission made, for each such omission."""
    if words.language not in GRAMMARS:
        return []
    source = Omissions(sentence, words)
    forms = (_apply(sentence, source, [_Edit(*span)]) for span in source.evident(with_phrases=is_headline))
    return [form for form in forms if count_words(form) >= _FEWEST_WORDS]


def worth(text: str, words: Lexicon, weights: Weights) -> float:
    return sum(weights.get(term, 0.0) for term in dict.fromkeys(words.terms(text)))


def trim(sentence: str, words: Lexicon, weights: Weights, most_words: int) -> str:
    """Makes evident omissions, the least informative first, until the sentence is short enough or none is left."""
    while (length := count_words(sentence)) > most_words:
        whole = worth(sentence, words, weights)
        forms = [
            form
            for form in shorter_forms(sentence, words)
            if _DEEPEST_TRIM * most_words <= count_words(form) < length
        ]
        if not forms:
            break
        sentence = min(
            forms, key=lambda form: (whole - worth(form, words, weights)) / (length - count_words(form))
        )
    return sentence


def _safe_form(source: Omissions, edit: _Edit) -> _Edit | None:
    if (" ".join(source.words[edit.start : edit.end]), " ".join(edit.written)) in _SAME_MEANING:
        return edit
    if edit.start == edit.end or not {*ARTICLES, ","}.issuperset(edit.written):
        return None
    start, end = edit.start, min(edit.end, source.claim_end)
    # A diff cannot tell which of two equal commas or articles stayed, and "a" may have become "an".
    spans = (
        [(start, end), (start + 1, end)]
        if edit.written and source.word(start) in ARTICLES
        else [(start, end)]
    )
    spans += [(start - 1, end - 1)] * (source.word(start - 1) == source.word(end - 1))
    spans += [(start + 1, end + 1)] * (source.word(start) == source.word(end))
    spans += [(start, end - 1)] * (source.word(end - 1) in ("has", "have"))
    return next((_Edit(*span) for span in spans if span[0] < span[1] and source.allows(*span)), None)


def _headline_form(source: Omissions, edit: _Edit) -> _Edit | None:
    """Headlines also do without auxiliaries, and put the past in the present."""
    gone = source.words[edit.start : edit.end]
    while gone and gone[0] in ("has", "have") and edit.written:
        gone = gone[1:]
    if len(gone) == len(edit.written) == 1 and is_participle(gone[0]) and edit.written[0].endswith("s"):
        is_active = source.word(edit.start - 1) not in _HEADLINE_DROPS and source.word(edit.end) != "by"
        return edit if is_active and stem(gone[0], "en") == stem(edit.written[0], "en") else None
    following = source.word(edit.end)
    is_passive = is_participle(following) or following.endswith(("wn", "en", "hurt", "shot"))
    return edit if gone and not edit.written and _HEADLINE_DROPS.issuperset(gone) and is_passive else None


def _apply(sentence: str, source: Omissions, edits: list[_Edit]) -> str:
    tokens, text, limit = source.tokens, sentence, len(source.tokens)
    for edit in reversed(edits):
        if edit.end > limit:
            continue
        limit = edit.start
        before = text[: tokens[edit.start].start()].rstrip()
        after = " ".join(edit.written) + text[tokens[edit.end - 1].end() :]
        if edit.start and source.word(edit.start - 1) in ("a", "an"):
            before = before[: tokens[edit.start - 1].start() + 1] + (
                "n" if _starts_with_vowel(after.lstrip()) else ""
            )
        text = f"{before} {after}" if edit.written else before + after
    return capitalized(text.strip())


def _starts_with_vowel(text: str) -> bool:
    return bool(re.match(r"(?!eu|one|uni|us[eu])[aeiou]|hour|hon", text, re.IGNORECASE))
