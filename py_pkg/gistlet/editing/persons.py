"""Puts English in the third person: "I need your key" becomes "Ann needs Raj's key"."""

import re
from dataclasses import dataclass

from gistlet.editing.grammar import AUXILIARIES, FILLERS, is_verb
from gistlet.text.words import word_set

_WORD = re.compile(r"[\w'#-]+|[^\w\s]")
_PLURALS = {"we": "they", "us": "them", "our": "their", "ours": "theirs", "ourselves": "themselves"}
_PLURAL_VERBS = {"am": "are", "was": "were", "wasn't": "weren't"}
_SINGULAR_VERBS = {
    "am": "is",
    "are": "is",
    "were": "was",
    "have": "has",
    "do": "does",
    "don't": "doesn't",
    "haven't": "hasn't",
    "aren't": "isn't",
    "weren't": "wasn't",
}
_NEVER_INFLECTED = word_set(
    """cannot shall thought felt heard forgot knew read slept ate drove meant understood gotta ought
    better woke wore taught let hurt quit sat stood swam sang rode drank hung threw stuck learnt shot
    been done seen and or to the a guys i in for too"""
)
_ADVERBS = FILLERS | word_set(
    "just still never always often only even sometimes almost ever all both sure once first kinda"
)
_VERBS_IN_LY = word_set("apply reply rely fly supply")
_BEFORE_A_SUBJECT = word_set(
    """and but so if when because that what how why where who whether think thought know hope guess
    believe sure suppose afraid glad as since before after until while then maybe , mean wish bet heard
    hear suggest now unless said say which assuming once"""
)


@dataclass(frozen=True)
class Persons:
    speaker: str
    listener: str

    def shift(self, line: str, *, is_speaker_named: bool = True) -> str:
        """Once named, the speaker is "they", unless that could mean someone else."""
        tokens = list(_WORD.finditer(line))
        words = [token[0].lower() for token in tokens]
        has_others = not {"they", "them", "their", *_PLURALS}.isdisjoint(words)
        changed: dict[int, str] = {}
        for index, word in enumerate(words):
            is_listener = word.startswith("you")
            name = self.listener if is_listener else self.speaker
            by_name = is_listener or has_others or not is_speaker_named
            if word in ("i", "you"):
                is_half_of_a_pair = (
                    1 < index <= 3 and words[index - 1] == "and" and not any(map(is_verb, words[:index]))
                )
                changed[index] = name if by_name or is_half_of_a_pair else "they"
                if not is_half_of_a_pair and _is_subject(words, index):
                    changed |= _agreement(words, index + 1, is_singular=by_name)
                is_speaker_named = True
            elif word in ("my", "mine", "your", "yours"):
                changed[index] = f"{name}'s" if by_name or word != "my" else "their"
            elif word in ("me", "myself", "yourself"):
                changed[index] = name if word == "me" else "themselves"
            elif word in _PLURALS and tokens[index][0] != "US":
                changed[index] = _PLURALS[word]
            has_others = has_others or word in ("you", "your")
        for index in sorted(changed, reverse=True):
            line = line[: tokens[index].start()] + changed[index] + line[tokens[index].end() :]
        return line


def _is_subject(words: list[str], index: int) -> bool:
    following = "".join(words[index + 1 : index + 2])
    opens_clause = index == 0 or words[index - 1] in _BEFORE_A_SUBJECT
    return words[index] == "i" or opens_clause or following in AUXILIARIES or following in _SINGULAR_VERBS


def _agreement(words: list[str], index: int, *, is_singular: bool) -> dict[int, str]:
    """The new form of the verb at `index`, or after the adverbs there."""
    while index < len(words) - 1 and (
        words[index] in _ADVERBS or (words[index].endswith("ly") and words[index] not in _VERBS_IN_LY)
    ):
        index += 1
    verb = "".join(words[index : index + 1])
    if irregular := (_SINGULAR_VERBS if is_singular else _PLURAL_VERBS).get(verb):
        return {index: irregular}
    if (
        not is_singular
        or not verb.isalpha()
        or verb in _NEVER_INFLECTED
        or is_verb(verb)
        or (verb[1:].endswith("ing") and len(verb) > 5)
    ):
        return {}
    ending = "es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s"
    return {index: re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ending}
