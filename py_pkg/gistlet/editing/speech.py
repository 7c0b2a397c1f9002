"""Retells a line of a conversation as reported speech. Rules do it, so a line can never change speaker."""

import re

from gistlet.editing.grammar import AUXILIARIES, is_verb
from gistlet.editing.openings import capitalized, finished
from gistlet.editing.persons import Persons
from gistlet.text.document import Document, Sentence
from gistlet.text.words import count_words, word_set

_QUOTING = {
    "es": "{} dice: «{}»",
    "pt": "{} diz: “{}”",
    "de": "{} sagt: „{}“",
    "fr": "{} dit : “{}”",
    "it": "{} dice: «{}»",
    "nl": "{} zegt: “{}”",
    "ru": "{} говорит: «{}»",
    "tr": "{} diyor ki: “{}”",
    "ja": "{}は「{}」と話す。",
    "zh": "{}说“{}”",
}
_TITLED = r"(?:Mr|Mrs|Ms|Dr|Miss)\.? [A-Z][a-z]+"
_INTERJECTION = (
    "oh|ah|well|ok|okay|yes|yeah|yep|no|nope|sure|hey|hi|hello|so|and|but|then|now|right|alright"
    "|all right|look|listen"
    "|wow|actually|anyway|besides|also|sorry|excuse me|of course|certainly|you know|you see|i mean|i see"
    "|i know|thanks"
    "|thank you|good|great|fine|by the way|in fact|sir|madam|let's see|let me see|good (?:morning"
    "|afternoon|evening)"
)
_OPENING = re.compile(
    rf"^(?:(?i:{_INTERJECTION})(?: sir|,? {_TITLED}|,? (?!I\b)[A-Z][a-z]+)?[,!] |{_TITLED}, (?=I\b|you\b)"
    rf"|(?!Maybe|Sometimes|Today|Tomorrow|Otherwise|Usually|First)[A-Z][a-z]+(?<!ly)(?<!day), (?=I need"
    rf"|thanks|you\b|can you|could you)"
    r"|(?i:so|and|but|oh|then|well) (?=I\b|you\b|we\b|it\b|the|what|how|do\b|also|well|if|hey|let's))+"
)
_NOISE = re.compile(
    r"(?i:,? ?\b(?:uh|um|hmm)\b(?!-),?|, (?:you know|I mean|like),| ?\[[^\[\]]*\]"
    r"|(?:,? please|, (?:sir|madam|ma'am|dear|honey|though|thanks|thank you))(?=[.?!]|$))"
)
_STUTTER = re.compile(r"\b((?:[A-Za-z']+ ){1,3})\1+", re.IGNORECASE)
_CONTRACTIONS = {
    r"\bcan't\b": "cannot",
    r"\bwon't\b": "will not",
    r"\bI'm\b": "I am",
    r"(?<=\w)'re\b": " are",
    r"(?<=\w)'ve\b": " have",
    r"(?<=\w)'ll\b": " will",
    r"(?<=\w)'d(?= better| been| \w+[^e]ed\b)": " had",
    r"(?<=\w)'d\b": " would",
    r"\b([Ww]hat|[Ww]here|[Hh]ow|[Ww]ho)'s\b": r"\1 is",
    r"\bwanna\b": "want to",
    r"\bgonna\b": "going to",
}
_COMMANDS = word_set(
    """take go come give tell try put make keep wait bring call turn sign fill remember follow check get
    send show stop use ask pay leave write read add"""
)
# In these, "I" may not be the speaker, or "they" would seem to be.
_QUOTES_SOMEONE = re.compile(
    r"[\"“]|\b(?:say|says|said|asks?|asked|like),? (?:\w+ ){0,2}I\b|\w (?:do|can|should) I\b(?!.*\?)"
    r"|^They\b|^You (?:know|see)\b"
)
_SIGN_OF_A_CLAUSE = re.compile(
    rf"(?i:\b(?:I|we|you|they|s?he|it|please|{'|'.join(sorted(AUXILIARIES))})\b)|['’](?:s|t)\b|\w(?:s"
    rf"|ed) \w|\wed\b"
)
_WH = (
    r"(?:[Ww]hat|[Ww]hich|[Hh]ow (?:many|much))(?: (?:kind|sort|type) of)?(?: [a-z]+)??"
    r"|[Hh]ow(?: [a-z]+)??|[Ww]he(?:n|re)|[Ww]hy|[Ww]ho"
)
_ASKING = "|".join(sorted({*AUXILIARIES, "am", "shall"}))
_QUESTION = re.compile(rf"(?:({_WH}) )?((?i:{_ASKING})) (I|you|we|they|he|she|it|there)\b ?([^,]*)")
_REQUEST = r"(?:Can|Could|Would|Will) you (?:please )?(?!like|mind|prefer|rather|be )(.*)"
_WHAT_IS = r"What (?:is|are) ((?:the|your|my|our)(?: [\w'-]+){1,7}?)(?<! like)(?<! for)(?<! about)"
# In each form, the match's group is retold.
_STATEMENT_FORMS = {
    r"(?:Thanks|Thank you)(?: again| very much| so much| a lot)? (for .*)": "{speaker} thanks {listener}",
    r"Let's (.*)": "{speaker} suggests that they",
    r"(?:Please )?[Dd]on't (.*)": "{speaker} tells {listener} not to",
    r"Please (.*)": "{speaker} asks {listener} to",
}
_QUESTION_FORMS = {
    r"(?:How|What) about (.*)": "{speaker} asks about",
    r"Why don't we (.*)": "{speaker} suggests that they",
    r"Why don't you (.*)": "{speaker} suggests that {listener}",
    _REQUEST: "{speaker} asks {listener} to",
    _WHAT_IS: "{speaker} asks about",
}


def report(sentence: Sentence, document: Document) -> str:
    """What the rules cannot retell safely is quoted."""
    speaker = capitalized(sentence.speaker)
    if document.language != "en":
        return _QUOTING.get(document.language, "{} — “{}”").format(speaker, finished(sentence.text))
    line = _spoken_words(sentence.text, document.speakers) or sentence.text
    # With more than two speakers, whom "you" means cannot be known.
    others = [name for name in document.speakers[:3] if name != sentence.speaker]
    persons = Persons(speaker, capitalized(others[0]) if len(others) == 1 else "")
    is_question = line.rstrip("!").endswith("?")
    is_unclear = _QUOTES_SOMEONE.search(line) or (not persons.listener and re.search(r"\b[Yy]our?\b", line))
    retold = None if is_unclear else _retell(line, persons, is_question, document)
    return f"{retold}." if retold else f"{speaker} {'asks' if is_question else 'says'}, “{finished(line)}”"


def is_fragment(line: str) -> bool:
    """A short answer with no sign of a clause."""
    return (
        count_words(line) < 8
        and not _SIGN_OF_A_CLAUSE.search(line)
        and line.partition(" ")[0].lower() not in _COMMANDS
    )


def _spoken_words(text: str, speakers: tuple[str, ...]) -> str:
    """Without fillers, stutters, and calling the listener by name."""
    names = "|".join([*map(re.escape, speakers[:20]), _TITLED])
    line = _STUTTER.sub(r"\1", " ".join(_NOISE.sub("", text.replace("’", "'")).split())).lstrip(", ")
    return capitalized(
        re.sub(rf"^(?:{names}), (?!who)|, (?:{names})(?=[.?!]|$)", "", _OPENING.sub("", capitalized(line)))
    )


def _retell(line: str, persons: Persons, is_question: bool, document: Document) -> str | None:
    for pattern, full in _CONTRACTIONS.items():
        line = re.sub(pattern, full, line, flags=re.IGNORECASE)
    line = line.rstrip(".?!… ")
    for pattern, lead_in in (_QUESTION_FORMS if is_question else _STATEMENT_FORMS).items():
        if (match := re.fullmatch(pattern, line)) and (persons.listener or "listener" not in lead_in):
            return f"{lead_in.format_map(vars(persons))} {persons.shift(match[1])}"
    return _question(line, persons) if is_question else line and _statement(line, persons, document)


def _statement(line: str, persons: Persons, document: Document) -> str:
    first, _, rest = line.partition(" ")
    if first == "I" and "," not in line[:14]:
        return persons.shift(line, is_speaker_named=False)
    if (is_verb(first.lower()) and first.lower() not in _COMMANDS) or is_fragment(line):
        return ""  # "Twisted my knee" and "About ten metres" have no subject to retell
    if first.lower() in _COMMANDS or not document.opens_with_name(line):
        line = line[0].lower() + line[1:]
    if persons.listener and first.lower() in _COMMANDS and not is_verb(rest.partition(" ")[0]):
        return f"{persons.speaker} tells {persons.listener} to {persons.shift(line)}"
    return f"{persons.speaker} says {persons.shift(line)}"


def _question(line: str, persons: Persons) -> str | None:
    if not (match := _QUESTION.fullmatch(line)):
        return None
    asked, auxiliary, subject, rest = (match[1] or "whether").lower(), match[2].lower(), match[3], match[4]
    clause = f"{subject} {rest}" if auxiliary == "do" else f"{subject} {auxiliary} {rest}"
    return f"{persons.speaker} asks {asked} {persons.shift(clause.strip())}"
