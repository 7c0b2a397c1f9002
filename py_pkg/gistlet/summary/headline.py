"""A headline: a whole clause within the word limit, never a sentence cut off at it."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

from gistlet.summary.omissions import TOKEN, is_open
from gistlet.summary.prompts import HEADLINE
from gistlet.summary.revision import revise, shorter_forms, worth
from gistlet.summary.standing import capitalized, is_furniture, points_back, standing
from gistlet.summary.writer import Writer
from gistlet.text.words import WORD, count_words, fold

_DRAFTED = 3
_CONSIDERED = 12
_RANK_DISCOUNT = 0.6
_FEWEST_WORDS = 3
_KEY_PHRASES = 4
_ARTICLE = re.compile(r"(?:^(?:An?|The)|(?<= )(?:an?|the)) (?!few|little|lot|number|US\b)(?=\S)")
_PER_UNIT = re.compile(r"(?:\d|once|twice|times|half|such)\S* (?:\w+ )?$")


async def write_headline(writer: Writer, most_words: int) -> str:
    """Of the headlines that fit, the one that says most, counting better sentences for more."""
    words, best, best_score = writer.document.lexicon, "", 0.0
    ranked = list(islice(writer.ranked(), _CONSIDERED))
    for rank, sentence in enumerate(ranked):
        if rank and standing(sentence, words) < 0.3:
            continue
        text = writer.plain(sentence)
        forms = {text: 1.0}
        if (
            not best
            and rank < _DRAFTED
            and words.language == "en"
            and (draft := await writer.draft(HEADLINE, text))
        ):
            forms[revise(text, draft, words, is_headline=True)] = 1.2
        for form, credit in forms.items():
            for headline in map(_styled, _reductions(form, writer)):
                score = credit * worth(headline, words, writer.weights) * _RANK_DISCOUNT**rank
                if (
                    score > best_score
                    and min(_FEWEST_WORDS, count_words(text)) <= count_words(headline) <= most_words
                ):
                    best, best_score = headline, score
    return (
        best
        or _title(writer, most_words)
        or _key_phrases(writer, most_words)
        or ranked[0].text[: 2 * most_words].split()[0]
    )


def _reductions(text: str, writer: Writer) -> Iterator[str]:
    words = writer.document.lexicon
    forms = level = [text]
    for _ in range(3):
        level = sorted(
            {form: None for longer in level for form in shorter_forms(longer, words, is_headline=True)},
            key=len,
        )[:8]
        forms = [*forms, *level]
    if words.language == "zh" and not any(
        marker in text for marker in (*words.hedges, "说", "称", "表示", "认为", "若", "虽然")
    ):
        # Chinese strings whole clauses together with commas.
        openings = (text[: comma.start()] for comma in re.finditer("，", text))
        forms += [
            opening
            for opening in openings
            if len(opening) > 11
            and not is_open(opening)
            and not opening.endswith(("时", "后", "前", "中", "日", "来"))
        ]
    for form in forms:
        yield _without_articles(form) if words.language == "en" else form


def _without_articles(text: str) -> str:
    return _ARTICLE.sub(
        lambda article: (
            article[0] if is_open(before := text[: article.start()]) or _PER_UNIT.search(before) else ""
        ),
        text,
    )


def _styled(text: str) -> str:
    return capitalized(re.sub(r"(?<!\.[A-Z])[.。]$", "", text))


def _title(writer: Writer, most_words: int) -> str:
    """The text's own title, if it has one that fits."""
    first = writer.document.sentences[0]
    is_title = (
        first.kind == "heading"
        and not is_furniture(first)
        and not points_back(first.text, writer.document.lexicon)
    )
    return first.text if is_title and _FEWEST_WORDS <= count_words(first.text) <= most_words else ""


def _key_phrases(writer: Writer, most_words: int) -> str:
    """The last resort names the subjects, and claims nothing about them."""
    words = writer.document.lexicon
    phrases: dict[str, float] = {}
    for sentence in islice(writer.ranked(), _DRAFTED):
        pieces = (WORD if words.language in ("ja", "zh") else TOKEN).findall(sentence.text)
        for is_content, run in groupby(
            pieces, lambda piece: piece[0].isalpha() and words.is_content(fold(piece))
        ):
            phrase = ("" if words.language == "ja" else " ").join(run)
            if is_content and count_words(phrase) <= 5:
                phrases[phrase] = worth(phrase, words, writer.weights)
    chosen: list[str] = []
    for phrase in sorted(phrases, key=phrases.__getitem__, reverse=True):
        is_new = set(words.terms(phrase)).isdisjoint(words.terms(" ".join(chosen)))
        if is_new and len(chosen) < _KEY_PHRASES and count_words(" ".join([*chosen, phrase])) <= most_words:
            chosen.append(phrase)
    return capitalized(("、" if words.language in ("ja", "zh") else ", ").join(chosen))
