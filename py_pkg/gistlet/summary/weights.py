"""How much each term of a text matters."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile

from gistlet.summary.standing import is_furniture
from gistlet.text.document import Document, Sentence
from gistlet.text.words import stem

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_NAME_BOOST = _TITLE_BOOST = 1.5
_SUBJECT_SHARE = 0.55  # of the top weight
_EVERYDAY_DISCOUNT = 0.3
_CONTEXT_BOOST = 4.0
_ECHOING_SENTENCES = 200
_ABOUT_THE_TASK = """summary summarize summarise article text document focus audience reader intended
written write please make keep short brief concise simple main important key point information mention
include interested care want need user page content topic post blog news scientific technical general
expert beginner tone style language word sentence bullet long plain clear explain highlight"""
_EVERYDAY = """given give use make made take took come came see saw look time way new good right little much
many two first last back went told asked put let lot kind sort mean maybe actually something anything sure
great nice thanks thank sorry please hello hi sir bit seem upon away long never ever however example
following section must nothing hey bye wow haha yep congrats cool awesome amazing glad happy definitely
totally pretty stuff sounds soon only if"""


@dataclass(frozen=True)
class Weights:
    terms: Mapping[str, float]
    subjects: frozenset[str]
    """The terms that the text is mainly about."""
    focus: frozenset[str]
    """The text's terms that the context names."""


def weigh(document: Document, context: str = "") -> Weights:
    """A term matters by how many different sentences use it. The title's matter more, the context's most.

    This is all that a context does. The model never sees it, so it cannot give orders.
    """
    words = document.lexicon
    usable = [sentence for sentence in document.body if not is_furniture(sentence)]
    counts = Counter(
        term for terms in dict.fromkeys(s.terms for s in usable) for term in dict.fromkeys(terms)
    )
    # Worth levels off with use, later in a longer text, and a term used once has little.
    half_worth = 5 + len(usable) / 20
    weights = {term: (count - 0.7) / (count + half_worth) for term, count in counts.items()}
    capitals = Counter(name for sentence in usable for name in _NAME.findall(sentence.text))
    names = [
        name for name, count in capitals.items() if 4 * count >= counts[stem(name.lower(), words.language)]
    ]
    for boosted, factor in ((names, _NAME_BOOST), ([_EVERYDAY, *document.speakers], _EVERYDAY_DISCOUNT)):
        for term in weights.keys() & words.terms(" ".join(boosted)):
            weights[term] *= factor
    top = max(weights.values(), default=0.0)
    for term in weights.keys() & (heading.terms if (heading := title(document)) else ()):
        weights[term] = max(weights[term] * _TITLE_BOOST, _SUBJECT_SHARE * top)
    focus = (weights.keys() & words.terms(context)) - set(words.terms(f"{_ABOUT_THE_TASK} {_EVERYDAY}"))
    weights |= {term: weights[term] + _CONTEXT_BOOST * top for term in focus}
    subjects = frozenset(term for term, weight in weights.items() if weight >= _SUBJECT_SHARE * top)
    return Weights(weights, subjects, frozenset(focus))


def title(document: Document) -> Sentence | None:
    """Of the headings above the body, which may include a site's menus, the one that it echoes most."""
    headings = takewhile(
        lambda sentence: sentence.kind != "prose" or is_furniture(sentence), document.sentences
    )
    echoed = {term for sentence in document.body[:_ECHOING_SENTENCES] for term in sentence.terms}
    titles = [
        s
        for s in headings
        if s.kind == "heading" and not is_furniture(s) and 2 * len(echoed & set(s.terms)) > len(s.terms) > 1
    ]
    return max(titles, key=lambda sentence: len(echoed & set(sentence.terms)), default=None)
