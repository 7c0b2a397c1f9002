"""Quotes each sentence of a stretch of chat under its speaker, weighted by how much it tells."""

import asyncio
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from gistlet.memory import checkpoint
from gistlet.memory.chat import Chat, calls_of, read_call
from gistlet.memory.notes import Note
from gistlet.summary.standing import is_furniture, points_back
from gistlet.text.cleaning import strip_invisible
from gistlet.text.document import read_document
from gistlet.text.lexicon import Lexicon
from gistlet.text.words import count_words

_LONGEST_CALL = 160
_OPENING_SENTENCES = 3
_SPECIFIC = re.compile(r"(?<=[\w,] )[\"'“]?[A-Z]\w+|\d[\w.,:/-]*|\w+(?:[_/@.]\w+)+")
_ABOUT_SELF = re.compile(r"\b(?:I|[Mm]y|[Ww]e|[Oo]ur)\b")
_ABOUT_LISTENER = re.compile(r"\byour?\b", re.IGNORECASE)
_TIME = re.compile(
    r"\b(?:yesterday|today|tomorrow|tonight|ago|recently|last|next|(?:week|weekend|month|year)s?|\w+day)\b",
    re.IGNORECASE,
)
_SMALL_TALK = """hey hi hello bye goodbye wow whoa aww haha yep yup nope sure thanks thank please sorry
    welcome congrats congratulations great good nice cool awesome amazing wonderful fantastic incredible
    super glad happy excited lovely definitely totally absolutely certainly pretty quite much lot lots bit
    kind sort way stuff something anything everything sounds looks seems feel hear see talk chat tell let
    keep take make give help need want wait hope mean appreciate support care luck soon later always time
    ever"""


@dataclass(frozen=True)
class Quote:
    speaker: str
    text: str
    role: str
    opens_chat: bool
    is_call: bool = False
    is_prose: bool = True


async def read_quotes(chat: Chat, start: int, end: int) -> list[Quote]:
    quotes: list[Quote] = []
    for count, index in enumerate(chat.readable(start, end)):
        quotes += _quotes(chat, index)
        if count % 50 == 0:
            await asyncio.sleep(0)  # Lets an abort, or another call, through a long backlog.
    return quotes


def _quotes(chat: Chat, index: int) -> Iterator[Quote]:
    text, role, speaker = chat.text(index), chat.role(index), chat.speaker(index)
    if index in chat.answered_calls:
        speaker = f"Result of {_one_line(read_call(chat.answered_calls[index][1])[0])}"
    opening = _OPENING_SENTENCES if [index] == chat.turn_starts[:1] else 0
    for position, sentence in enumerate(read_document(text).sentences):
        if is_furniture(replace(sentence, kind="prose")) and role != "user":
            continue
        # The original, since cleaning would take the underscores out of an identifier.
        exact = _one_line(text[sentence.start : sentence.end])
        labelled = f"{sentence.speaker}: {exact}" if sentence.speaker else exact
        yield Quote(speaker, labelled, role, position < opening, is_prose=sentence.kind != "other")
    for name, arguments in map(read_call, calls_of(chat.messages[index])):
        shown = arguments if len(arguments) <= _LONGEST_CALL else arguments[:_LONGEST_CALL] + "…"
        yield Quote(
            speaker, _one_line(f"[calls {name} with {shown}]"), role, False, is_call=True, is_prose=False
        )


def transcript(quotes: list[Quote]) -> str:
    turns = groupby(quotes, key=lambda quote: quote.speaker)
    return "\n".join(f"{speaker}: " + " ".join(quote.text for quote in turn) for speaker, turn in turns)


def _one_line(text: str) -> str:
    return " ".join(strip_invisible(text).split())


class Scale:
    """Weighs sentences. A weight does not depend on the stretch's size, so those of all updates compare."""

    def __init__(self, lexicon: Lexicon, quotes: list[Quote], earlier: list[Note], focus: str) -> None:
        self._lexicon = lexicon
        texts = [quote.text for quote in quotes] + [note.text for note in earlier]
        self._uses = Counter(term for text in texts for term in set(lexicon.terms(text)))
        self._sentences = max(len(texts), 100)
        self._names = {
            term for speaker in {quote.speaker for quote in quotes} for term in lexicon.terms(speaker)
        }
        self._empty = self._names | set(lexicon.terms(_SMALL_TALK) if lexicon.language == "en" else ())
        self._focus = set(lexicon.terms(focus))

    def density(self, text: str) -> float:
        """Telling words per word. Rare words tell more, and names, numbers and identifiers most."""
        terms = set(self._lexicon.terms(text)) - self._empty
        told = sum(1 / (1 + 30 * self._uses[term] / self._sentences) for term in terms)
        specifics = sum(
            not self._names.intersection(self._lexicon.terms(found)) for found in set(_SPECIFIC.findall(text))
        )
        worth = told + 1.5 * math.sqrt(specifics) + 2 * len(terms & self._focus)
        return 10 * worth / (count_words(text) + 8)

    def weigh(self, quote: Quote) -> float:
        text = quote.text
        factors = (
            (_ABOUT_SELF.search(text), 1.3),
            (_TIME.search(text), 1.15),
            (_ABOUT_LISTENER.search(text), 0.8),
            (text.endswith(("?", "？")), 0.4),
            (points_back(text, self._lexicon), 0.9),
            (quote.role == "tool" or not quote.is_prose, 0.4),
        )
        return self.density(text) * math.prod(factor for applies, factor in factors if applies)


def to_note(quote: Quote, scale: Scale, is_checkpoint: bool) -> Note:
    heading = (
        checkpoint.PROGRESS
        if quote.is_call
        else checkpoint.heading_for(quote.text, quote.role, quote.opens_chat)
    )
    weight = scale.weigh(quote)
    if is_checkpoint:
        weight *= {checkpoint.GOAL: 4, checkpoint.CONTEXT: 1, checkpoint.PROGRESS: 1}.get(heading, 2)
    return Note(f"{quote.speaker}: {quote.text}", weight, heading if is_checkpoint else "")
