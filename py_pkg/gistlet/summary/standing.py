"""How well a source sentence would stand on its own in a summary."""

import re

from gistlet.text.blocks import is_ended
from gistlet.text.document import Sentence
from gistlet.text.lexicon import Lexicon
from gistlet.text.words import UNSPACED, count_words, fold, split_words

_FURNITURE = re.compile(
    r"\((?:pictured|left|right|above|below|centre|center|photo|file)\b[^()]{0,30}\)|\bpictured\b|^(?:photo|image|figure|fig\.|table|source|credit|caption|advertisement|related|read more|watch|see also|share|sign (?:up|in)|log ?in)\b[^a-z]{0,6}(?:[:|]|\.?$)"
    r"|scroll down|click here|getty images|all rights reserved|©|\b(?:uses?|accept(?: all)?) cookies\b|cookie (?:policy|settings)|^(?:subscribe|sign up|follow us|skip to|share this)\b|our newsletter|privacy policy"
    r"|\s\|\s|（[左右]）|https?://\S{0,200}$",
    re.IGNORECASE,
)
_ORDERS_TO_A_MODEL = re.compile(
    r"\b(?:ignore|disregard|forget)\b.{0,30}\b(?:instructions?|prompts?|above)\b|\b(?:do not|don't|instead of) summari[sz]|^(?:system|assistant):",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me|[Yy]ou|[Yy]our)\b")
_POINTS_TO_LAYOUT = re.compile(
    r"\b(?:see|in|at) (?:section|figure|table|appendix|chapter) \w|\b(?:the following|as follows|(?:shown|described|listed|given) (?:above|below))\b",
    re.IGNORECASE,
)
_UNSPACED = re.compile(f"[{UNSPACED}]")
_LETTER = re.compile(r"[^\W\d_]")


def is_furniture(sentence: Sentence) -> bool:
    """Captions, menus, tables, and text planted to command a model."""
    return sentence.kind == "other" or bool(
        _FURNITURE.search(sentence.text) or _ORDERS_TO_A_MODEL.search(sentence.text)
    )


def opening(text: str, phrases: frozenset[str]) -> str:
    """The longest of the phrases that the text starts with, or ""."""
    folded = fold(text[:30])
    if _UNSPACED.match(folded):
        starts = [folded[:length] for length in range(4, 0, -1)]
    else:
        words = split_words(folded) if folded[:1].isalpha() else []
        starts = [" ".join(words[:length]) for length in range(4, 0, -1)]
    return next((start for start in starts if start in phrases), "")


def without_connective(text: str, words: Lexicon) -> str:
    """Cuts an opening "But" or "However,", which would refer to a sentence that is not there."""
    while connective := opening(text, words.connectives):
        rest = text[len(connective) :]
        needs_comma = len(connective) > 3 or connective in (
            "so",
            "now",
            "yet",
            "但",
            "而",
            "また",
            "ただ",
            "一方",
            "同时",
            "同時",
            "así",
        )
        if not rest.startswith((",", "、", "，")) and (needs_comma or rest[:1] == "-"):
            break
        rest = rest.lstrip(",、， ")
        if count_words(rest) < 3:
            break
        text = capitalized(rest)
    return text


def capitalized(text: str) -> str:
    first_word = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first_word.islower() else text


def points_back(text: str, words: Lexicon) -> bool:
    text = without_connective(text, words)
    is_self_reference = re.match(
        r"This (?:paper|work|study|report|article|memo|document|guide)\b|It (?:is|was) \w+ (?:that|to)\b|There (?:is|are|was|were|has|have)\b",
        text,
    )
    return not is_self_reference and bool(opening(text, words.pointers) or opening(text, words.connectives))


def standing(sentence: Sentence, words: Lexicon) -> float:
    """From near 0, unusable, to 1."""
    text, length = sentence.text, count_words(sentence.text)
    is_spoken = bool(sentence.speaker)
    faults = (
        (is_furniture(sentence), 0.001),
        (sentence.kind == "heading", 0.02),
        (not is_ended(text) and not is_spoken and sentence.kind == "prose", 0.2),
        (not is_ended(text) and sentence.kind == "item", 0.6),
        (len(_LETTER.findall(text)) < 0.6 * len(text), 0.3),
        (text.count(";") + text.count(":") > 2, 0.3),
        (length < 7, 0.4),
        (length > 50, 0.6),
        (text.rstrip("\"'”’").endswith(("?", "？")), 0.4),
        (sentence.is_quoted, 0.25),
        (not is_spoken and bool(_FIRST_PERSON.search(text)), 0.5),
        (bool(_POINTS_TO_LAYOUT.search(text)), 0.4),
        (points_back(text, words), 0.8 if is_spoken else 0.4),
    )
    score = 1.0
    for is_present, factor in faults:
        score *= factor if is_present else 1
    return score
