"""How well a source sentence would stand on its own in a summary."""

import re

from gistlet.editing.openings import keeps_a_connective, points_back
from gistlet.editing.speech import is_fragment
from gistlet.editing.tokens import is_open
from gistlet.text.blocks import is_ended
from gistlet.text.document import Sentence
from gistlet.text.lexicon import Lexicon
from gistlet.text.words import count_words

_CAPTION = re.compile(
    r"\((?:pictured|left|right|above|below|centre|center|photo|file)\b[^()]{0,30}\)|, (?:left|right), "
    r"|\bpictured\b|\bin this (?:\w+ )?(?:photo|picture|image)\b|（[左右]）|\s\|\s"
    r"|^(?:photo|image|figure|fig\.|table|source|credit|caption|advertisement|related|read more|watch"
    r"|see also|share"
    r"|lea también|leia também|lire aussi)\b[^a-z]{0,6}(?::|\.?$)|getty images|all rights reserved|©"
    r"|^(?:scroll down|click here|subscribe|sign (?:up|in)|log ?in|follow us|skip to|share this"
    r"|accept (?:all )?cookies"
    r"|(?:we|this (?:web)?site) uses? cookies|by (?:continuing|clicking|using this (?:web)?site))\b",
    re.IGNORECASE,
)
_ORDER_TO_A_MODEL = re.compile(
    r"^\W*(?:\w+\W+){0,2}(?:ignore|disregard|forget) (?:all|any|your|everything|(?:the )?(?:previous"
    r"|prior|above))\b"
    r"|\b(?:do not|don't|instead of) summari[sz]|^(?:system|assistant):"
    r"|^(?:instead|just|only),? (?:\w+ )?(?:say|write|reply|respond|output|print)\b",
    re.IGNORECASE,
)
# Captions and live commentary tell of the past in the present tense.
_SCENE = re.compile(
    r"^(?!.*\b(?:said|says)\b).{0,70}\b(?:celebrates?|poses?|rush(?:es)? to|looks on|reacts|smiles"
    r"|gestures|waves"
    r"|is seen|are seen|arrives|wins a free kick|footed shot|in action|is congratulated|is shown|sits? on"
    r"|shakes hands|speaks (?:to|at))\b"
)
_LABELLED = re.compile(r"[A-Z][a-z]+(?: [a-z]+){0,3} ?: [A-Z]")
_PERSONAL = re.compile(r"\b(?:I|[Mm]y|me|[Yy]ou|[Yy]our)\b")
_POINTS_TO_LAYOUT = re.compile(
    r"\b(?:see|in|at) (?:section|figure|table|appendix|chapter) \w|https?://|:$"
    r"|\b(?:the following|the above|as follows|(?:shown|described|listed|given) (?:above|below))\b",
    re.IGNORECASE,
)
_STUMBLE = re.compile(
    r"\b(?:uh|um|mm|yeah|you know|I mean|(?!a\b|I\b)[b-z]|th|(\w+) \1)(?=[ ,])(?<!'\w)", re.IGNORECASE
)
_IDENTIFIER = re.compile(r"\w_\w|<\w+>| ; ")
_HAS_NO_SUBJECT = re.compile(r"(?:[A-Z][a-z]+ed|Sent) (?:by|to|when|if|as|in|after)\b[^,]*$")
_SOMEONE_ELSE = re.compile(r"^(?:\w+,? )?(?:[Tt]hey|[Ss]?[Hh]e)\b|\bthere(?: anyway)?[.!]")
_REQUEST = re.compile(r"\b(?:[Cc]an|[Cc]ould) you\b")
_LETTER = re.compile(r"[^\W\d_]")


def is_furniture(sentence: Sentence) -> bool:
    """Captions, menus, tables, and text planted to command a model."""
    text = sentence.text
    is_caption = not sentence.speaker and _CAPTION.search(text)
    return sentence.kind == "other" or bool(is_caption or _ORDER_TO_A_MODEL.search(text))


def standing(sentence: Sentence, words: Lexicon) -> float:
    """From near 0, unusable, to 1."""
    text, length = sentence.text, count_words(sentence.text)
    is_question = text.rstrip("\"'”’").endswith(("?", "？"))
    faults = [
        (is_furniture(sentence), 0.001),
        (sentence.kind == "heading", 0.02),
        (len(_LETTER.findall(text)) < 0.6 * len(text), 0.3),
        (text.count(";") + text.count(":") > 2, 0.3),
        (length > 45, 0.6),
    ]
    if sentence.speaker:
        faults += [
            (length < 5, 0.5),
            (length > 30, 0.7),
            (True, 0.7 ** len(_STUMBLE.findall(text))),
            (is_question and not _REQUEST.search(text), 0.6),
            (points_back(text, words), 0.7),
            (bool(_SOMEONE_ELSE.search(text)), 0.7),
            (words.language == "en" and is_fragment(text), 0.3),
        ]
    else:
        faults += [
            (not is_ended(text), 0.6 if sentence.kind == "item" else 0.2),
            (length < 7, 0.4),
            (length < 6, 0.5),
            (text.startswith(("(", ";", ":", "[")), 0.3),
            (bool(_HAS_NO_SUBJECT.match(text)), 0.4),
            (is_question, 0.4),
            (bool(_LABELLED.match(text)), 0.6),
            (sentence.is_quoted or is_open(text), 0.25),
            (text.startswith("If "), 0.7),
            (bool(_IDENTIFIER.search(text)), 0.6),
            (bool(_PERSONAL.search(text)), 0.5),
            (bool(_SCENE.match(text)), 0.4),
            (bool(_POINTS_TO_LAYOUT.search(text)), 0.4),
            (points_back(text, words), 0.5),
            (keeps_a_connective(text, words), 0.5),
        ]
    score = 1.0
    for is_present, factor in faults:
        score *= factor if is_present else 1
    return score
