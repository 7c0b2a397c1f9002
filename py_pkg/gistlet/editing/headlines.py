"""The forms that a sentence can take as a headline."""

import re
from collections.abc import Iterator

from gistlet.editing.clauses import FEWEST_WORDS, has_main_clause, needs_what_follows
from gistlet.editing.grammar import AUXILIARIES, GRAMMARS
from gistlet.editing.openings import capitalized
from gistlet.editing.revision import shorter_forms
from gistlet.editing.tokens import Tokens, is_open
from gistlet.text.lexicon import Lexicon

_OMISSIONS_DEEP, _FORMS_KEPT = 4, 8
_ARTICLE = re.compile(
    r"(?:^(?:An?|The)|(?<= )(?:an?|the)) (?!few|little|lot|number|same|US\b|\w*illion|hundred|thousand"
    r"|dozen)(?=\S)"
)
_NEEDS_ITS_ARTICLE = re.compile(
    r"(?:(?:\d|once|twice|times)\S* (?:\w+ )?|(?:half|such|[Vv]itamin|[Tt]ype) )$"
)
_PASSIVE = re.compile(
    r"(?<=\w) (?:has|have) been(?= \w+(?:ed|own|awn|ound)(?: by | in | at | after | for | close | near |\.))"
)
_OFFICIAL_WORD = re.compile(
    r", (?:[\w'-]+ ){0,3}(?:authorities|officials|police|scientists|researchers|archaeologists|figures|study)"
    r" (?:ha(?:ve|s) )?(?:said|say|says|told|revealed|confirmed|announced|found|shows?)\b[^,]*$"
)
_PROPOSAL = re.compile(r"^(?:In this \w+,? )?[Ww]e (?:propose|present|introduce) (?!that|to |and )(.*)")
_SUBJECT = re.compile(
    rf"(?:An?|The) ((?:(?!(?:who|which|that|and)\b)[^\s,]+ ){{5,}}?)(?:{'|'.join(sorted(AUXILIARIES))}) "
)
_CHINESE_QUALIFIERS = re.compile("可能|据称|據稱|如果|或许|若|虽然|雖然|说|說|称|稱|表示|认为|認為")
_CHINESE_ADVERBIAL_ENDS = ("时", "時", "后", "後", "前", "中", "日", "来", "來", "下", "上")


def headline_forms(sentence: str, words: Lexicon) -> Iterator[str]:
    """The sentence itself and its safe reductions, in a headline's style."""
    if words.language == "en":
        sentence = _PROPOSAL.sub(lambda proposal: capitalized(proposal[1]), _OFFICIAL_WORD.sub(".", sentence))
    forms = level = [sentence]
    for _ in range(_OMISSIONS_DEEP):
        shorter = {form: None for longer in level for form in shorter_forms(longer, words)}
        level = sorted(shorter, key=len)[:_FORMS_KEPT]
        forms = [*forms, *level]
    if words.language == "zh" and not _CHINESE_QUALIFIERS.search(sentence):
        # Chinese strings whole clauses together with commas.
        openings = (sentence[: comma.start()] for comma in re.finditer("，", sentence))
        forms += [
            text
            for text in openings
            if len(text) > 11 and not is_open(text) and not text.endswith(_CHINESE_ADVERBIAL_ENDS)
        ]
    for form in forms:
        yield _without_articles(_PASSIVE.sub("", form)) if words.language == "en" else form


def stopping_places(headline: str, words: Lexicon) -> list[int]:
    """Offsets before a phrase or a clause where the headline could end and claim no more than it did."""
    if words.language not in GRAMMARS:
        return []
    tokens = Tokens(headline, words)
    grammar, places = tokens.grammar, []
    openers = {",", "that", *grammar.prepositions, *grammar.joiners, *grammar.relatives} - {
        "when",
        "while",
        "before",
    }
    for at in range(FEWEST_WORDS - 1, tokens.stop):
        # What follows "but" is a statement of its own, unless it is only an attribution.
        end = next(
            (later for later in range(at, tokens.claim_end) if tokens.words[later] == "but"), tokens.stop
        )
        is_unqualified = (
            not tokens.qualifies(at, end) and tokens.claim_end == tokens.stop and not tokens.is_limited(0, at)
        )
        is_boundary = (
            tokens.words[at] in openers
            and (tokens.words[at] == "," or tokens.is_content(at - 1))
            and not tokens.is_enclosed[at]
            and {"that", *grammar.relatives}.isdisjoint(tokens.words[max(0, at - 3) : at])
        )
        if (
            is_boundary
            and is_unqualified
            and has_main_clause(tokens, at)
            and not needs_what_follows(tokens, at)
        ):
            places.append(tokens.matches[at - 1].end())
    return places


def subject_of(sentence: str, words: Lexicon) -> Iterator[str]:
    """A long subject makes a title, such as "New law imposing restrictions on social media"."""
    match = _SUBJECT.match(sentence)
    if match and words.language == "en" and not is_open(match[1]):
        tokens = Tokens(match[1], words)
        if (
            not tokens.has_verb(0, tokens.stop)
            and not tokens.qualifies(0, tokens.stop)
            and tokens.is_content(tokens.stop - 1)
        ):
            yield _without_articles(match[1].strip())


def _without_articles(text: str) -> str:
    def drop(article: re.Match[str]) -> str:
        before = text[: article.start()]
        return article[0] if is_open(before) or _NEEDS_ITS_ARTICLE.search(before) else ""

    return _ARTICLE.sub(drop, text)
