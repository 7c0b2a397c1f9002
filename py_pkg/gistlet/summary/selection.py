"""Chooses the sentences that matter, without repeats."""

import heapq
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, takewhile

from gistlet.editing.openings import points_back
from gistlet.summary.standing import is_furniture, standing
from gistlet.text.document import Document, Sentence
from gistlet.text.words import count_words

Weights = Mapping[str, float]

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
# Tuned on half of the evaluation data; docs/quality.md has the method.
_SENTENCES_FOR_HALF_WORTH = 5
_NAME_BOOST = _TITLE_BOOST = 1.5
_EVERYDAY_DISCOUNT = 0.3
_WORTH_ONCE_SAID = 0.4
_SAME_SPEAKER_AGAIN = 0.85
_LENGTH_OFFSET = 12
_PLAIN_WORD_WORTH = 0.15
_CUE_BOOST = 1.5
_LEAD_BOOST, _LEAD_HALF_LIFE, _FIRST_BOOST = 1.5, 3, 0.5
_LONG_TEXT = 200  # sentences
_FOCUS = 3.0
_SPARES = 4
_ECHOING_SENTENCES = 200
_USABLE = 0.03
_NEAR_COPY = 0.8
_ABOUT_THE_TASK = """summary summarize summarise article text document focus audience reader intended written write
please make keep short brief concise simple main important key point information mention include interested care want
need user page"""
_EVERYDAY = """given give use make made take took come came see saw look time way new good right little much many two
first last back went told asked put let lot kind sort mean maybe actually something anything sure great nice thanks thank
sorry please hello hi sir bit seem upon away long never ever however example following section must nothing don't"""
_DEFINITION = re.compile(r"(?:The |An? )?((?:[\w-]+ ){1,4})(?:\([^()]+\) )?(?:is|are) (?:an?|the) ")
_STATES_THE_AIM = re.compile(
    r"\b(?:[Ww]e (?:propose|present|introduce|show|find|found|conclude|recommend)|[Tt]his (?:paper|report|study|work)"
    r"|(?:decided|agreed|concluded) (?:to|that)|[Ii]n (?:conclusion|summary))\b"
)
_STATES_A_WISH = re.compile(
    r"\b(?:I|[Ww]e)(?:['’]d like| would like| want| need|['’]ll| will| think| have to| plan| prefer| decided| suggest"
    r"|(?:['’]m| am|['’]re| are) (?:\w+ing|here))\b|\b(?:[Yy]ou|[Ww]e) should\b|\bLet['’]s (?!see)"
)


def term_weights(document: Document, context: str = "") -> dict[str, float]:
    """A term matters by how many different sentences use it. The title's matter more, the context's most.

    This is all that a context does. The model never sees it, so it cannot give orders.
    """
    words = document.lexicon
    usable = [sentence for sentence in document.body if not is_furniture(sentence)]
    counts = Counter(term for terms in dict.fromkeys(s.terms for s in usable) for term in dict.fromkeys(terms))
    half_worth = _SENTENCES_FOR_HALF_WORTH + len(usable) / 40
    weights = {term: (count - 0.7) / (count + half_worth) for term, count in counts.items()}
    for term in weights.keys() & words.terms(" ".join(name for s in usable for name in _NAME.findall(s.text))):
        weights[term] *= _NAME_BOOST
    for term in weights.keys() & words.terms(" ".join([_EVERYDAY, *document.speakers])):
        weights[term] *= _EVERYDAY_DISCOUNT
    for term in weights.keys() & (heading.terms if (heading := title(document)) else ()):
        weights[term] *= _TITLE_BOOST
    focus = set(words.terms(context)) - set(words.terms(_ABOUT_THE_TASK))
    top = max(weights.values(), default=0.0)
    return weights | {term: weights[term] + _FOCUS * top for term in focus if term in weights}


def title(document: Document) -> Sentence | None:
    """Of the headings above the body, among which may be a site's menus, the one that the body echoes most."""
    headings = takewhile(lambda sentence: sentence.kind != "prose" or is_furniture(sentence), document.sentences)
    echoed = {term for sentence in document.body[:_ECHOING_SENTENCES] for term in sentence.terms}
    titles = [s for s in headings if s.kind == "heading" and not is_furniture(s) and 2 * len(echoed & set(s.terms)) > len(s.terms) > 1]
    return max(titles, key=lambda sentence: len(echoed & set(sentence.terms)), default=None)


def choose(document: Document, ranking: Iterable[Sentence], count: int) -> list[Sentence]:
    """Up to `count` sentences that make sense together, best first, and at least one."""
    words, chosen = document.lexicon, list[Sentence]()
    previous = dict(zip(document.sentences[1:], document.sentences, strict=False))
    ranked = list(islice(ranking, _SPARES * count))
    for sentence in ranked:
        leans = sentence in previous and not sentence.speaker and points_back(sentence.text, words)
        dangles = leans and previous[sentence] not in chosen
        if len(chosen) < count and not dangles and standing(sentence, words) > _USABLE:
            chosen.append(sentence)
    return chosen or ranked[:1]


def rank_sentences(document: Document, weights: Weights, *, favours_opening: bool = True) -> Iterator[Sentence]:
    """Best first. Each pick lowers the worth of its terms, so the next one says something else.

    Articles put their main facts in the opening; the parts of a long text do not.
    """
    sentences = document.sentences
    worth = {term: weights.get(term, 0.0) for sentence in sentences for term in sentence.terms}
    priors = _priors(document, worth, favours_opening)
    turns = Counter[str]()

    # In a long text there is plenty of choice, so sentences in plain words win over dense ones.
    plainness = min(1.0, len(sentences) / _LONG_TEXT)
    plain_words = [plainness * max(0, count_words(s.text) - len(s.terms)) for s in sentences]

    def score(index: int) -> float:
        sentence, plain = sentences[index], plain_words[index]
        content = sum(worth[term] for term in dict.fromkeys(sentence.terms)) + _PLAIN_WORD_WORTH * plain + 0.01
        variety = _SAME_SPEAKER_AGAIN ** min(3, turns[sentence.speaker])
        return priors[index] * variety * content / (len(sentence.terms) + plain + _LENGTH_OFFSET)

    heap = [(-score(index), index) for index in range(len(sentences))]
    heapq.heapify(heap)
    picked: list[Sequence[str]] = []
    while heap:
        # Scores only fall, so a fresh score that still leads is the best.
        index = heapq.heappop(heap)[1]
        sentence = sentences[index]
        if heap and (fresh := (-score(index), index)) > heap[0]:
            heapq.heappush(heap, fresh)
        elif not repeats(sentence.terms, picked[-64:]):
            picked.append(sentence.terms)
            yield sentence
            turns[sentence.speaker] += bool(sentence.speaker)
            for term in set(sentence.terms):
                worth[term] *= _WORTH_ONCE_SAID


def repeats(terms: Sequence[str], earlier: Iterable[Sequence[str]]) -> bool:
    own = set(terms)
    return any(len(own.intersection(other)) >= _NEAR_COPY * len(own) for other in earlier)


def _priors(document: Document, worth: Weights, favours_opening: bool) -> list[float]:
    words, priors, position = document.lexicon, [], 0
    subjects = set(heapq.nlargest(10, worth, key=worth.__getitem__))
    lead = favours_opening * (0.5 if document.speakers else 1) * min(1.0, _LONG_TEXT / 2 / max(1, len(document.body)))
    for sentence in document.sentences:
        prior = fitness = standing(sentence, words)
        prior *= 1 + lead * (_LEAD_BOOST * 0.5 ** (position / _LEAD_HALF_LIFE) + _FIRST_BOOST * (position == 0))
        defined = _DEFINITION.match(sentence.text)
        is_definition = defined and subjects.issuperset(words.terms(defined[1]) or [""])
        if _STATES_A_WISH.search(sentence.text) if sentence.speaker else is_definition or _STATES_THE_AIM.search(sentence.text):
            prior *= _CUE_BOOST
        priors.append(prior)
        position += fitness > 0.1
    return priors
