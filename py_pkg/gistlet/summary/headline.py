"""A headline: a whole clause or a whole subject within the word limit, never a sentence cut off at it."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from gistlet.editing.headlines import headline_forms, subject_of
from gistlet.editing.openings import capitalized
from gistlet.editing.revision import revise
from gistlet.editing.tokens import TOKEN
from gistlet.summary.prompts import HEADLINE
from gistlet.summary.selection import title
from gistlet.summary.standing import standing
from gistlet.summary.topic import introduce
from gistlet.summary.writer import Writer
from gistlet.text.words import WORD, count_words, fold

_CONSIDERED = 8
_DRAFTED = 2
_RANK_DISCOUNT = 0.55
_USABLE = 0.4
_DRAFT_CREDIT, _TITLE_CREDIT, _SUBJECT_CREDIT = 1.3, 1.2, 0.7
_FEWEST_WORDS = 3
_ROOM_FOR_A_STATEMENT = 15
_KEY_PHRASES = 4


async def write_headline(writer: Writer, most_words: int) -> str:
    """Of the headlines that fit, the one that says most, counting better sentences for more."""
    introduction = introduce(writer)
    if introduction and count_words(introduction) <= most_words < _ROOM_FOR_A_STATEMENT:
        return _styled(introduction)
    words, scores = writer.document.lexicon, dict[str, float]()
    ranked = list(islice(writer.ranked(), _CONSIDERED))

    def consider(headlines: Iterator[str] | list[str], credit: float) -> None:
        for headline in map(_styled, headlines):
            if _FEWEST_WORDS <= count_words(headline) <= most_words:
                scores[headline] = max(scores.get(headline, 0), credit * writer.worth(headline))

    if heading := title(writer.document):
        consider([heading.text], _TITLE_CREDIT)
    for rank, sentence in enumerate(ranked):
        if rank and standing(sentence, words) <= _USABLE * (1.25 if words.language == "en" else 1):
            continue
        text, credit = writer.plain(sentence), _RANK_DISCOUNT**rank
        wants_draft = words.language == "en" and (rank == 0 or (rank < _DRAFTED and not scores))
        if wants_draft and (revised := revise(text, await writer.draft(HEADLINE, text) or text, words, is_headline=True)) != text:
            consider(headline_forms(revised, words), _DRAFT_CREDIT * credit)
        consider(headline_forms(text, words), credit)
        consider(subject_of(text, words), _SUBJECT_CREDIT * credit)
    if scores:
        return max(scores, key=scores.__getitem__)
    whole = _styled(writer.plain(ranked[0]))
    return whole if count_words(whole) <= most_words else _key_phrases(writer, most_words) or WORD.findall(whole)[0][:most_words]


def _styled(text: str) -> str:
    return capitalized(re.sub(r"(?<!\.[A-Z])(?<=[^.])[.。]$", "", text))


def _key_phrases(writer: Writer, most_words: int) -> str:
    """The last resort names the subjects, and claims nothing about them."""
    words = writer.document.lexicon
    is_unspaced = words.language in ("ja", "zh")
    phrases = []
    for sentence in islice(writer.ranked(), _DRAFTED):
        pieces = (WORD if is_unspaced else TOKEN).findall(sentence.text)
        runs = groupby(pieces, lambda piece: piece[0].isalpha() and words.is_content(fold(piece)))
        phrases += [("" if is_unspaced else " ").join(run) for is_content, run in runs if is_content]
    chosen: list[str] = []
    for phrase in sorted((phrase for phrase in phrases if count_words(phrase) <= 5), key=writer.worth, reverse=True):
        is_new = set(words.terms(phrase)).isdisjoint(words.terms(" ".join(chosen)))
        if is_new and len(chosen) < _KEY_PHRASES and count_words(" ".join([*chosen, phrase])) <= most_words:
            chosen.append(phrase)
    return capitalized(("、" if is_unspaced else ", ").join(chosen))
