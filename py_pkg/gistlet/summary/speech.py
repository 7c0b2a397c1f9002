"""Retells a line of a conversation as reported speech. Rules do it, so a line can never change speaker."""

import re
from collections.abc import Sequence

from gistlet.summary.grammar import AUXILIARIES, FILLERS, is_verb, word_set
from gistlet.summary.rendering import finished
from gistlet.summary.standing import capitalized
from gistlet.text.document import Document, Sentence
from gistlet.text.lexicon import lexicon

_QUOTING = {
    "es": "{} dice: «{}»", "pt": "{} diz: “{}”", "de": "{} sagt: „{}“", "fr": "{} dit : “{}”", "it": "{} dice: «{}»",
    "nl": "{} zegt: “{}”", "ru": "{} говорит: «{}»", "tr": "{} diyor ki: “{}”", "ja": "{}は「{}」と話す。", "zh": "{}说“{}”",
}  # fmt: skip
_NAME = r"(?:(?:Mr|Mrs|Ms|Dr|Miss)\.? )?[A-Z][a-z]+"
_INTERJECTION = "oh|ah|well|ok|okay|yes|yeah|yep|no|nope|sure|hey|hi|hello|so|and|but|then|now|right|alright|all right|look|listen|wow|actually|anyway|besides|also|sorry|excuse me|of course|certainly|you know|you see|i mean|thanks|thank you|good|great|fine|by the way|in fact|sir|madam"
_OPENING = re.compile(
    rf"^(?:(?i:{_INTERJECTION})(?: {_NAME})?[,!] |(?i:so|and|but|oh|then|well) (?=I\b|you\b|we\b|it\b|the\b|what|how|do\b))+"
)
_NOISE = re.compile(
    r"(?i:,? ?\b(?:uh|um|hmm|mm)\b(?!-),?|, (?:you know|I mean|like),|,? please(?=[.?!]|$)|, (?:sir|madam|ma'am|dear|honey|though)(?=[.?!,]|$)| ?\[[^\[\]]*\])"
)
_STUTTER = re.compile(r"\b((?:[\w']+ ){1,3})\1+", re.IGNORECASE)
_CONTRACTIONS = {
    r"\bcan't\b": "cannot", r"\bwon't\b": "will not", r"\b(I)'m\b": r"\1 am", r"(?<=\w)'re\b": " are", r"(?<=\w)'ve\b": " have",
    r"(?<=\w)'ll\b": " will", r"(?<=\w)'d(?= better| been| \w+ed\b)": " had", r"(?<=\w)'d\b": " would",
    r"\b([Ww]hat|[Ww]here|[Hh]ow|[Ww]ho)'s\b": r"\1 is", r"\bwanna\b": "want to", r"\bgonna\b": "going to",
}  # fmt: skip
_THIRD_PERSON = {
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
_UNCHANGED = AUXILIARIES | word_set(
    "cannot shall thought felt heard forgot knew read slept ate drove meant understood gotta ought better woke wore taught let hurt quit sat stood swam sang rode drank hung threw stuck learnt shot"
)
_ADVERBS = FILLERS | word_set(
    "just still never always often usually only even sometimes almost ever all both sure once first kinda"
)
_BEFORE_A_SUBJECT = word_set(
    "and but so if when because that what how why where who whether think thought know hope guess believe sure suppose afraid glad as since before after until while then maybe , mean wish bet heard hear suggest now unless said say which"
)
_COMMANDS = word_set(
    "take go come give tell try put make keep wait bring call turn sign fill remember follow check get send show stop use ask pay leave write read add"
)
_ASKING = AUXILIARIES | {"am", "shall"}
_WH = r"(?:[Ww]hat|[Ww]hich|[Hh]ow (?:many|much))(?: (?:kind|sort|type) of)?(?: [a-z]+)??|[Hh]ow(?: [a-z]+)??|[Ww]he(?:n|re)|[Ww]hy|[Ww]ho"
_QUESTION = re.compile(
    rf"(?:({_WH}) )?((?i:{'|'.join(sorted(_ASKING))})) (I|you|we|they|he|she|it|there)\b ?(.*)"
)
_WHAT_IS = re.compile(r"(?:What|Where|Who|How much) (is|are|was|were) ((?:the|your|my|this|that|our) [^,]*)")
_WORD = re.compile(r"[\w'#-]+|[^\w\s]")


def report(sentence: Sentence, document: Document) -> str:
    speaker = capitalized(sentence.speaker)
    if document.language != "en":
        return _QUOTING.get(document.language, "{} — “{}”").format(speaker, finished(sentence.text))
    line = spoken_words(sentence.text, document.speakers)
    listener = _listener(sentence, document)
    is_unclear = '"' in line or "“" in line or (not listener and re.search(r"\b[Yy]our?\b", line))
    retold = None if is_unclear or not line else _Retelling(speaker, capitalized(listener)).of(line)
    return retold or f"{speaker} {'asks' if line.endswith('?') else 'says'}, “{line or sentence.text}”"


def spoken_words(text: str, speakers: Sequence[str]) -> str:
    """Without fillers, stutters, and calling the listener by name."""
    names = "|".join(map(re.escape, speakers[:20]))
    line = _STUTTER.sub(r"\1", " ".join(_NOISE.sub("", text.replace("’", "'")).split())).lstrip(", ")
    line = re.sub(rf"^(?:{names}), |, (?:{names})(?=[.?!]|$)", "", _OPENING.sub("", capitalized(line)))
    return capitalized(line)


def _listener(sentence: Sentence, document: Document) -> str:
    """Whom "you" means. With more than two speakers it cannot be known."""
    others = [name for name in document.speakers if name != sentence.speaker]
    return others[0] if len(others) == 1 else ""


class _Retelling:
    def __init__(self, speaker: str, listener: str) -> None:
        self._speaker = speaker
        self._listener = listener

    def of(self, line: str) -> str | None:
        for pattern, full in _CONTRACTIONS.items():
            line = re.sub(pattern, full, line)
        body = line.rstrip(".?!… ")
        retold = self._question(body) if line.rstrip("!").endswith("?") else self._statement(body)
        return retold and f"{retold}."

    def _statement(self, line: str) -> str:
        speaker, listener = self._speaker, self._listener
        first, _, rest = line.partition(" ")
        if first == "I":
            return self._shift(line, is_named=False)
        if first == "Let's":
            return f"{speaker} suggests that they {self._shift(rest)}"
        if listener and first in ("Please", "Don't"):
            return f"{speaker} asks {listener} {'not ' * (first != 'Please')}to {self._shift(rest)}".replace(
                "to don't", "not to"
            )
        if listener and first.lower() in _COMMANDS and not is_verb(rest.partition(" ")[0]):
            return f"{speaker} tells {listener} to {self._shift(first.lower() + ' ' + rest)}"
        return f"{speaker} says {self._shift(self._lowered(line))}"

    def _question(self, line: str) -> str | None:
        speaker = self._speaker
        if match := re.fullmatch(r"(?:How|What) about (.*)", line):
            return f"{speaker} asks about {self._shift(match[1])}"
        if match := re.fullmatch(r"Why don't (you|we) (.*)", line):
            return f"{speaker} suggests that {self._listener if match[1] == 'you' else 'they'} {self._shift(match[2])}"
        if match := re.fullmatch(
            r"(?:Can|Could|Would|Will) you (?:please )?(?!like|mind|prefer|rather|be )(.*)", line
        ):
            return f"{speaker} asks {self._listener} to {self._shift(match[1])}"
        if match := _WHAT_IS.fullmatch(line):
            return (
                f"{speaker} asks about {self._shift(match[2])}"
                if line.startswith("What")
                and len(match[2].split()) < 8
                and not line.endswith((" like", " for", " about"))
                else None
            )
        if not (match := _QUESTION.fullmatch(line)) or "," in line:
            return None
        asked, auxiliary, subject, rest = (
            (match[1] or "whether").lower(),
            match[2].lower(),
            match[3],
            match[4],
        )
        clause = f"{subject} {rest}" if auxiliary == "do" else f"{subject} {auxiliary} {rest}"
        return f"{speaker} asks {asked} {self._shift(clause.strip())}"

    def _lowered(self, line: str) -> str:
        first = re.split(r"[ ,']", line)[0].lower()
        is_common = first in lexicon("en").function_words | lexicon("en").hedges | FILLERS and first not in (
            "mr",
            "mrs",
            "ms",
            "may",
            "will",
        )
        return line[0].lower() + line[1:] if is_common else line

    def _shift(self, line: str, *, is_named: bool = True) -> str:
        """Puts the first and second person in the third. Once named, the speaker is "they" unless that could mislead."""
        tokens = list(_WORD.finditer(line))
        words = [token[0].lower() for token in tokens]
        uses_they = set(words).isdisjoint(("they", "them", "their", "we", "us", "our"))
        changed: dict[int, str] = {}
        for index, word in enumerate(words):
            by_name = not (is_named and uses_they)
            name = self._listener if word.startswith("you") else self._speaker
            if word in ("i", "you"):
                is_subject = (
                    word == "i"
                    or index == 0
                    or words[index - 1] in _BEFORE_A_SUBJECT
                    or "".join(words[index + 1 : index + 2]) in _ASKING
                )
                by_name = by_name or word == "you"
                changed[index] = name if by_name else "they"
                is_named = True
                is_half_of_a_pair = (
                    1 < index <= 3 and words[index - 1] == "and" and not any(map(is_verb, words[:index]))
                )
                if is_half_of_a_pair:
                    changed[index] = name
                elif is_subject:
                    changed |= self._agreement(words, index + 1, is_singular=by_name)
            elif word in ("my", "mine", "your", "yours"):
                changed[index] = f"{name}'s" if by_name or word != "my" else "their"
            elif word in ("me", "myself", "yourself"):
                changed[index] = "themselves" if word.endswith("self") else name
            elif (
                word
                in (
                    plural := {
                        "we": "they",
                        "our": "their",
                        "ours": "theirs",
                        "ourselves": "themselves",
                        "us": "them",
                    }
                )
                and tokens[index][0] != "US"
            ):
                changed[index] = plural[word]
        for index in sorted(changed, reverse=True):
            line = line[: tokens[index].start()] + changed[index] + line[tokens[index].end() :]
        return line

    @staticmethod
    def _agreement(words: list[str], index: int, *, is_singular: bool) -> dict[int, str]:
        while index < len(words) - 1 and (
            words[index] in _ADVERBS
            or (
                words[index].endswith("ly")
                and words[index] not in ("apply", "reply", "rely", "fly", "supply")
            )
        ):
            index += 1
        verb = "".join(words[index : index + 1])
        if not is_singular:
            return (
                {index: plural}
                if (plural := {"am": "are", "was": "were", "wasn't": "weren't"}.get(verb))
                else {}
            )
        if verb in _THIRD_PERSON:
            return {index: _THIRD_PERSON[verb]}
        if (
            not verb.isalpha()
            or verb in _UNCHANGED
            or is_verb(verb)
            or verb in ("and", "or", "to", "the", "a", "guys", "i", "in", "for", "too")
        ):
            return {}
        return {
            index: re.sub(r"(?<=[^aeiou])y$", "ie", verb)
            + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")
        }
