"""A teaser's last sentence: it names a point of the text, and leaves the answer to the text."""

from gistlet.editing.grammar import ARTICLES, GRAMMARS
from gistlet.editing.tokens import Tokens
from gistlet.summary.prompts import QUESTION
from gistlet.summary.topic import introduce
from gistlet.summary.writer import Writer
from gistlet.text.document import Sentence
from gistlet.text.lexicon import Lexicon
from gistlet.text.words import split_words, stem

_INVITATIONS = {
    "en": "Read on for the full story: {}",
    "es": "Descubre toda la historia: {}",
    "pt": "Descubra a história completa: {}",
    "de": "Mehr dazu im Text: {}",
    "fr": "À découvrir dans le texte : {}",
    "it": "Scopri tutta la storia: {}",
    "nl": "Lees het hele verhaal: {}",
    "ru": "Узнайте подробности: {}",
    "tr": "Ayrıntıları keşfedin: {}",
    "ja": "続きは本文で：{}",
    "zh": "详情请看全文：{}",
    "ko": "자세한 내용은 본문에서: {}",
    "ar": "اقرأ القصة كاملة: {}",
}
_QUESTION_WORDS = ("what", "why", "how", "who")
_ASKING_TERMS = frozenset(stem(word, "en") for word in split_words(QUESTION.words))
_MOST_WORDS = 12


async def write_invitation(writer: Writer, sentence: Sentence) -> str:
    words = writer.document.lexicon
    if words.language == "en" and not sentence.speaker:
        text = writer.plain(sentence)
        question = await writer.draft(QUESTION, text)
        if question and is_fair_question(question, text, words):
            return question
    if invitation := introduce(writer, "Find out what {speakers} have to say about"):
        return invitation
    point = await writer.shorten(sentence, _MOST_WORDS)
    if words.language == "en" and _is_plain_event(Tokens(point, words)):
        is_name = writer.document.opens_with_name(point)
        return f"Find out how {point if is_name else point[0].lower() + point[1:]}"
    return _INVITATIONS.get(words.language, "{}").format(point)


def _is_plain_event(tokens: Tokens) -> bool:
    is_statement = tokens.text.endswith(".") and (tokens.is_content(0) or tokens.word(0) in ARTICLES)
    return (
        is_statement
        and tokens.is_past(tokens.stop)
        and not tokens.opens_dependent
        and not tokens.qualifies(0, tokens.stop)
    )


def is_fair_question(question: str, sentence: str, words: Lexicon) -> bool:
    """A question takes facts for granted, so its words must be the sentence's, in the sentence's order."""
    asked, source = split_words(question), split_words(sentence)
    is_well_formed = question.endswith("?") and not any(mark in question[:-1] for mark in ".?!\n")
    if not (
        is_well_formed and len(asked) > 4 and asked[0] in _QUESTION_WORDS and words.is_content(asked[-1])
    ):
        return False
    terms = [term for term in words.terms(question) if term not in _ASKING_TERMS]
    remaining = iter(words.terms(sentence))
    doubts = words.negations | words.hedges | GRAMMARS["en"].reporting
    loses_voice = "by" in source and "by" not in asked
    return (
        len(terms) > 1
        and all(term in remaining for term in terms)
        and doubts.intersection(source) == doubts.intersection(asked)
        and not loses_voice
        and all(word in source for word in asked[1:] if word.endswith("'s"))
    )
