"""Chooses the sentences that matter, without repeats."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from gistlet.summary.standing import is_furniture, points_back, standing
from gistlet.text.document import Document, Sentence

Weights = Mapping[str, float]

P = dict(decay=0.3, lenpow=0.6, lead=1.5, half=3.0, first=0.5, tf=1.0)
_FOCUS = 4.0
_SPARES = 4
_USABLE = 0.03
_ABOUT_THE_TASK = """summary summarize summarise article text document focus audience reader intended written write please make keep
short brief concise simple main important key point information mention include interested care want need user page"""
_NEAR_COPY = 0.8


def term_weights(sentences: Iterable[Sentence], focus: Iterable[str] = ()) -> dict[str, float]:
    """A term matters by how many different sentences use it. The context's terms matter most."""
    distinct = {sentence.terms for sentence in sentences if not is_furniture(sentence)}
    counts = Counter(term for terms in distinct for term in dict.fromkeys(terms))
    weights = {term: math.log(0.5 + count) ** P["tf"] for term, count in counts.items()}
    top = max(weights.values(), default=0.0)
    return weights | {
        term: _FOCUS * top / counts[term] ** 0.5 + weights[term] for term in focus if term in weights
    }


def context_terms(context: str, document: Document) -> frozenset[str]:
    """A context only ever steers which sentences are chosen. The model never sees it, so it cannot give orders."""
    words = document.lexicon
    return frozenset(words.terms(context)) - frozenset(words.terms(_ABOUT_THE_TASK))


def choose(document: Document, ranking: Iterable[Sentence], count: int) -> list[Sentence]:
    """Up to `count` sentences that make sense together, best first, and at least one."""
    words, chosen = document.lexicon, list[Sentence]()
    previous = dict(zip(document.sentences[1:], document.sentences, strict=False))
    ranked = list(islice(ranking, _SPARES * count))
    for sentence in ranked:
        dangles = (
            not sentence.speaker
            and points_back(sentence.text, words)
            and sentence in previous
            and previous[sentence] not in chosen
        )
        if len(chosen) < count and not dangles and standing(sentence, words) > _USABLE:
            chosen.append(sentence)
    return chosen or ranked[:1]


def rank_sentences(
    document: Document, weights: Weights, *, favours_opening: bool = True
) -> Iterator[Sentence]:
    """Best first. Each pick lowers the worth of its terms, so the next one says something else.

    Articles put their main facts in the opening; the parts of a long text do not.
    """
    sentences = document.sentences
    priors = _priors(document, float(favours_opening))
    worth = (
        dict(weights) if len(weights) < 2000 else {t: weights.get(t, 0.0) for s in sentences for t in s.terms}
    )

    def score(index: int) -> float:
        terms = sentences[index].terms
        return (
            priors[index]
            * sum(worth.get(term, 0.0) for term in dict.fromkeys(terms))
            / (len(terms) + 4) ** P["lenpow"]
        )

    heap = [(-score(index), index) for index in range(len(sentences))]
    heapq.heapify(heap)
    picked: list[Sentence] = []
    while heap:
        # Scores only fall, so a fresh score that still leads is the best.
        index = heapq.heappop(heap)[1]
        if heap and (fresh := (-score(index), index)) > heap[0]:
            heapq.heappush(heap, fresh)
        elif not picked or not repeats(sentences[index].terms, [earlier.terms for earlier in picked[-64:]]):
            picked.append(sentences[index])
            yield sentences[index]
            for term in set(sentences[index].terms) & worth.keys():
                worth[term] *= P["decay"]


def repeats(terms: Sequence[str], earlier: Iterable[Sequence[str]], share: float = _NEAR_COPY) -> bool:
    own = set(terms)
    return any(len(own.intersection(other)) >= share * len(own) for other in earlier)


def _priors(document: Document, lead: float) -> list[float]:
    priors, position = [], 0
    for sentence in document.sentences:
        fitness = standing(sentence, document.lexicon)
        nearness = P["lead"] * 0.5 ** (position / P["half"]) + P["first"] * (position == 0)
        priors.append(fitness * (1 + lead * nearness))
        position += fitness > 0.1
    return priors
