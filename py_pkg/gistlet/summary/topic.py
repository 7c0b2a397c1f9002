"""Names what a conversation is about, which none of its lines does."""

import re
from itertools import takewhile

from gistlet.editing.grammar import KIN, is_verb
from gistlet.editing.openings import capitalized
from gistlet.summary.writer import Writer
from gistlet.text.words import word_set

_NOUN_PHRASE = re.compile(r"\b(an?|the|some|my|your|our|this)(?=((?: [A-Za-z][\w'’-]+){1,3}))")
_TOO_VAGUE = word_set(
    """lot bit few little people help answer problem matter idea pleasure moment minute day time way one
    other same first last"""
)
_ADVERBS = word_set(
    "sometime sometimes today tonight tomorrow yesterday yet ever always often soon later please"
)
_MOST_NAMED = 3


def introduce(writer: Writer, lead_in: str = "{speakers} talk about") -> str | None:
    """A sentence such as "Ann and Raj talk about the ferry.", or None without a subject."""
    document = writer.document
    if document.language != "en" or len(document.speakers) < 2 or not (topic := _topic(writer)):
        return None
    *others, last = document.speakers
    speakers = f"{', '.join(others)} and {last}" if len(others) < _MOST_NAMED else "the participants"
    return capitalized(f"{lead_in.format(speakers=speakers)} {topic}.")


def _topic(writer: Writer) -> str:
    words, best, best_score = writer.document.lexicon, "", 0.0
    for sentence in writer.document.sentences:
        for match in _NOUN_PHRASE.finditer(sentence.text):
            nouns = list(
                takewhile(
                    lambda word: (
                        words.is_content(word.lower())
                        and not is_verb(word)
                        and word not in words.hedges | _ADVERBS
                    ),
                    match[2].split(),
                )
            )
            if nouns and nouns[-1] not in _TOO_VAGUE and not nouns[-1].endswith(("ly", "'s", "’s")):
                phrase = " ".join(nouns)
                if (score := writer.worth(phrase) / len(nouns) ** 0.5) > best_score:
                    owner = f"{sentence.speaker}'s " if sentence.speaker and nouns[0] in KIN else "the "
                    article = {"a": "a ", "an": "an ", "some": "", "my": owner}.get(match[1], "the ")
                    best, best_score = article + phrase, score
    return best
