"""Chooses the sentences that matter, without repeats."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import islice

from gistlet.summary.references import dangles, is_rebuttal
from gistlet.summary.standing import standing
from gistlet.summary.weights import Weights
from gistlet.text.document import Document, Sentence
from gistlet.text.words import count_words


class Scope(Enum):
    ARTICLE = auto()
    """Its main facts come early."""
    LONG_TEXT = auto()
    """Its opening says what it is about; after that the end counts as much as the beginning."""
    PART = auto()
    """A later stretch of a long text."""


LONG_TEXT_SENTENCES = 100
_OPENING_SENTENCES, _OPENING_DECAY = 10, 0.9
_LEAD_BOOST, _LEAD_HALF_LIFE, _FIRST_BOOST = 2.0, 5, 0.6
_CUE_BOOST = 1.5
_FOCUS_BOOST = 3.0
_DEFINITION_BOOST = 2.0
_SECTION_START_BOOST = 1.3
_WORTH_ONCE_SAID = 0.4
_SAME_SPEAKER_AGAIN = 0.85
_LENGTH_OFFSET, _SPOKEN_LENGTH_OFFSET = 12, 4
_PLAIN_WORD_WORTH = 0.1
_SPARES = 4
_USABLE = 0.03
_NEAR_COPY = 0.8
_TELLING_TERMS = 6
_COMPARED = 64
_DEFINITION = re.compile(
    r"(?![A-Z]{6})(?:The |An? )?((?:[\w-]+ ){1,4})(?:\([^()]+\) )?(?:(?:is|are) (?:an?|the)|forms the"
    r"|consists of) "
)
_STATES_THE_AIM = re.compile(
    r"\b(?:[Ww]e (?:propose|present|introduce|show|find|found|conclude|recommend)|[Tt]his (?:paper|report"
    r"|study|work|document|memo)"
    r"|(?:decided|agreed|concluded) (?:to|that)|[Ii]n (?:conclusion|summary))\b"
)
_STATES_A_WISH = re.compile(
    r"\b(?:I|[Ww]e)(?:['’]d like| would like| want| need|['’]ll| will| think| have to| plan| prefer"
    r"| decided| suggest"
    r"|(?:['’]m| am|['’]re| are) (?:\w+ing|here))\b|\b(?:[Yy]ou|[Ww]e) should\b|\bLet['’]s (?!see)"
)


def choose(document: Document, ranking: Iterable[Sentence], count: int) -> list[Sentence]:
    """Up to `count` sentences that make sense together, best first, and at least one."""
    words, chosen = document.lexicon, list[Sentence]()
    places = {sentence: index for index, sentence in enumerate(document.sentences)}
    ranked = list(islice(ranking, _SPARES * count))
    for sentence in ranked:
        if len(chosen) == count:
            break
        is_usable = standing(sentence, words) > _USABLE
        if is_usable and not dangles(document.sentences, places[sentence], chosen, words):
            chosen.append(sentence)
    is_list = all(sentence.kind == "heading" for sentence in ranked)
    return chosen or ranked[: count if is_list else 1]


def rank_sentences(document: Document, weights: Weights, scope: Scope) -> Iterator[Sentence]:
    """Best first. Each pick lowers the worth of its terms, so the next one says something else."""
    sentences = document.sentences
    worth = {term: weights.terms.get(term, 0.0) for sentence in sentences for term in sentence.terms}
    fitness = [standing(sentence, document.lexicon) for sentence in sentences]
    priors = _priors(document, fitness, weights, scope)
    # A long text offers plenty of choice, so sentences in plain words win over dense ones.
    plain_words = [
        0 if scope is Scope.ARTICLE else max(0, count_words(s.text) - len(s.terms)) for s in sentences
    ]
    offset = _SPOKEN_LENGTH_OFFSET if document.speakers and scope is Scope.ARTICLE else _LENGTH_OFFSET
    turns = Counter[str]()

    def score(index: int) -> float:
        sentence, plain = sentences[index], plain_words[index]
        content = sum(worth[term] for term in dict.fromkeys(sentence.terms)) + _PLAIN_WORD_WORTH * plain
        variety = _SAME_SPEAKER_AGAIN ** min(3, turns[sentence.speaker])
        return priors[index] * variety * (content + 0.01) / (len(sentence.terms) + plain + offset)

    if scope is Scope.LONG_TEXT and not weights.focus and not document.speakers:
        opening = list(islice((index for index, fit in enumerate(fitness) if fit > 0.5), _OPENING_SENTENCES))
        if opening:
            priors[max(opening, key=lambda index: score(index) * _OPENING_DECAY ** opening.index(index))] = (
                math.inf
            )

    taken_back = {index - 1 for index, sentence in enumerate(sentences) if is_rebuttal(sentence)}
    heap = [(-score(index), index) for index in range(len(sentences)) if index not in taken_back]
    heapq.heapify(heap)
    picked: list[Sequence[str]] = []
    while heap:
        # Scores only fall, so a fresh score that still leads is the best.
        index = heapq.heappop(heap)[1]
        sentence = sentences[index]
        if heap and (fresh := (-score(index), index)) > heap[0]:
            heapq.heappush(heap, fresh)
        elif not repeats(sentence.terms, picked[-_COMPARED:]):
            picked.append(sentence.terms)
            yield sentence
            turns[sentence.speaker] += bool(sentence.speaker)
            for term in set(sentence.terms):
                worth[term] *= _WORTH_ONCE_SAID


def repeats(terms: Sequence[str], earlier: Iterable[Sequence[str]]) -> bool:
    own = set(terms)
    return any(
        len(own.intersection(other)) >= _NEAR_COPY * min(len(own), max(_TELLING_TERMS, len(set(other))))
        for other in earlier
    )


def _priors(document: Document, fitness: list[float], weights: Weights, scope: Scope) -> list[float]:
    is_article, priors, position, follows_heading = scope is Scope.ARTICLE, [], 0, False
    for sentence, fit in zip(document.sentences, fitness, strict=True):
        if is_article:
            nearness = _LEAD_BOOST * 0.5 ** (position / _LEAD_HALF_LIFE) + _FIRST_BOOST * (position == 0)
            prior = 1 + nearness * (0.3 if weights.focus else 0.5 if sentence.speaker else 1)
        else:
            prior = _SECTION_START_BOOST if follows_heading else 1
        defined = None if sentence.speaker else _DEFINITION.match(sentence.text)
        if defined and weights.subjects.issuperset(document.lexicon.terms(defined[1]) or [""]):
            prior *= _CUE_BOOST if is_article else _DEFINITION_BOOST
        elif (_STATES_A_WISH if sentence.speaker else _STATES_THE_AIM).search(sentence.text) and (
            sentence.speaker or len(sentence.terms) > 5
        ):
            prior *= _CUE_BOOST
        prior *= 1 + _FOCUS_BOOST * len(weights.focus.intersection(sentence.terms))
        priors.append(fit * prior)
        position += fit > 0.1
        follows_heading = sentence.kind == "heading"
    return priors
