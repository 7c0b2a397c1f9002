"""A headline: a whole clause or a whole subject within the word limit, never a sentence cut off at it."""

import re
from collections.abc import Iterable
from itertools import groupby, islice

from gistlet.editing.grammar import is_verb
from gistlet.editing.headlines import headline_forms, stopping_places
from gistlet.editing.openings import capitalized
from gistlet.editing.titles import titles
from gistlet.editing.tokens import TOKEN
from gistlet.summary.prompts import HEADLINE
from gistlet.summary.standing import standing
from gistlet.summary.topic import introduce
from gistlet.summary.weights import title
from gistlet.summary.writer import Writer
from gistlet.text.document import Sentence
from gistlet.text.words import WORD, count_words, fold

_CONSIDERED = 16
_READ_BY_THE_MODEL = 3
_GOOD_ENOUGH = 0.7
_COMPLETE = -0.4  # logits
_RANK_DISCOUNT = 0.5
_USABLE = 0.5
_TITLE_CREDIT, _SUBJECT_CREDIT = 1.2, 0.8
_FEWEST_WORDS = 3
_ROOM_FOR_A_STATEMENT = 15
_KEY_PHRASES = 3
_TITLED_FROM = 2
# "The firm said…" needs the sentence that named it, and a headline has none before it.
_UNNAMED_SUBJECT = re.compile(r"The [a-z]+(?:,| (?:\w+ed|is|was|ha[sd]|have|were|will|said|says)\b)|There ")
_UNNAMED_CREDIT = 0.3


async def write_headline(writer: Writer, most_words: int) -> str:
    """Of the headlines that fit, the one that says most, counting better sentences for more."""
    introduction = introduce(writer)
    if introduction and count_words(introduction) <= most_words < _ROOM_FOR_A_STATEMENT:
        return _styled(introduction)
    words, scores = writer.document.lexicon, dict[str, float]()
    ranked = list(islice(writer.ranked(), _CONSIDERED))

    def consider(headlines: Iterable[str], credit: float) -> None:
        for headline in map(_styled, headlines):
            if _FEWEST_WORDS <= count_words(headline) <= most_words:
                scores[headline] = max(scores.get(headline, 0), credit * writer.worth(headline))

    if heading := title(writer.document):
        consider([heading.text], _TITLE_CREDIT if most_words < _ROOM_FOR_A_STATEMENT else _SUBJECT_CREDIT)
    for rank, sentence in enumerate(ranked):
        if rank and (standing(sentence, words) <= _USABLE or (scores and rank > _READ_BY_THE_MODEL)):
            continue
        text, credit = writer.plain(sentence), _RANK_DISCOUNT**rank
        if rank and _UNNAMED_SUBJECT.match(text):
            credit *= _UNNAMED_CREDIT
        forms = list(headline_forms(text, words))
        consider(forms, credit)
        if rank < _TITLED_FROM:
            consider(titles(text, words), _SUBJECT_CREDIT * credit)
        if rank < _READ_BY_THE_MODEL and max(
            scores.values(), default=0
        ) < _GOOD_ENOUGH * credit * writer.worth(text):
            # Asides go, but not the ending: where to end is the model's choice.
            longest = min((form for form in forms if form[-12:] == forms[0][-12:]), key=len)
            consider(await _early_endings(writer, text, longest, most_words), credit)
    if scores:
        return max(scores, key=scores.__getitem__)
    whole = _styled(writer.plain(ranked[0]))
    return (
        whole
        if count_words(whole) <= most_words
        else _key_phrases(writer, ranked[:_READ_BY_THE_MODEL], most_words)
        or WORD.findall(whole)[0][:most_words]
    )


async def _early_endings(writer: Writer, sentence: str, headline: str, most_words: int) -> list[str]:
    """The headline, ended at each safe place where the model finds it complete."""
    endings = [headline[:place] for place in stopping_places(headline, writer.document.lexicon)]
    endings = [ending for ending in endings if count_words(ending) <= most_words]
    margins = await writer.margins(HEADLINE, sentence, headline, endings)
    return [ending for ending, margin in margins.items() if margin > _COMPLETE]


def _styled(text: str) -> str:
    return capitalized(re.sub(r"(?<!\.[A-Z])(?<=[^.])[.。]$", "", text))


def _key_phrases(writer: Writer, sentences: Iterable[Sentence], most_words: int) -> str:
    """The last resort names the subjects, and claims nothing about them."""
    words = writer.document.lexicon
    is_unspaced = words.language in ("ja", "zh")
    phrases = []
    for sentence in sentences:
        pieces = (WORD if is_unspaced else TOKEN).findall(sentence.text)
        runs = groupby(
            pieces, lambda piece: piece[0].isalpha() and words.is_content(fold(piece)) and not is_verb(piece)
        )
        phrases += [("" if is_unspaced else " ").join(run) for is_content, run in runs if is_content]
    chosen: list[str] = []
    for phrase in sorted(
        (phrase for phrase in phrases if len(phrase) > 1 and count_words(phrase) <= 5),
        key=writer.worth,
        reverse=True,
    ):
        is_new = set(words.terms(phrase)).isdisjoint(words.terms(" ".join(chosen)))
        if is_new and len(chosen) < _KEY_PHRASES and count_words(" ".join([*chosen, phrase])) <= most_words:
            chosen.append(phrase)
    return capitalized(("、" if is_unspaced else ", ").join(chosen))
