"""Finds the source sentences behind a summary sentence, whoever wrote it, and tests it against them."""

import math
import re
from collections import defaultdict

from gistlet.editing.grammar import GRAMMARS
from gistlet.text.document import Document, Sentence
from gistlet.text.words import split_words

_MOST_PASSAGES = 3
_WELL_KNOWN = 4  # sentences: a name this common may stand for a pronoun
_LEAST_GAIN = 0.15
_LEAST_SUPPORT = 0.6
_FRAMING = "talk participants asks tells suggests whether find read full story text cause result happened"
_NAME_OR_NUMBER = re.compile(r"(?<=[\w,] )[A-Z][^\W\d]+|\d+(?:[.,:]\d+)*")


class Evidence:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._words = document.lexicon
        self._framing = set(self._words.terms(_FRAMING))
        self._speakers = {name: self._words.terms(name) for name in document.speakers}
        self._places: dict[str, list[int]] = defaultdict(list)
        for index, sentence in enumerate(document.sentences):
            for term in self._terms(sentence):
                self._places[term].append(index)

    def passages(self, claim: str) -> list[Sentence]:
        """The few sentences that between them hold most of the claim's rarer words, best first."""
        sentences = self._document.sentences
        terms = [term for term in dict.fromkeys(self._words.terms(claim)) if term in self._places]
        missing = {term: math.log(1 + len(sentences) / len(self._places[term])) for term in terms}
        if not missing:
            return [sentence for sentence in sentences if sentence.text.rstrip(".") in claim][:1]
        least, found = _LEAST_GAIN * sum(missing.values()), list[Sentence]()
        while missing and len(found) < _MOST_PASSAGES:
            gains: dict[int, float] = defaultdict(float)
            for term, weight in missing.items():
                for index in self._places[term]:
                    gains[index] += weight
            best = max(gains, key=lambda index: (gains[index], -len(sentences[index].terms), -index))
            if found and gains[best] < least:
                break
            found.append(sentences[best])
            missing = {
                term: weight for term, weight in missing.items() if term not in self._terms(sentences[best])
            }
        return found

    def supports(self, claim: str) -> bool:
        """Its passages have its names, numbers and most words, and no negation or hedge changed."""
        passages = self.passages(claim)
        if not passages:
            return False
        terms = self._words.terms(claim)
        known = self._framing.union(self._terms(passages[0]), *self._speakers.values())
        for passage in passages[1:]:
            # One word alone from another passage is how a name or a date lands on the wrong event.
            if len(added := self._terms(passage).intersection(terms) - known) > 1:
                known |= added
        has_new_fact = any(
            term not in known and (term[0].isdigit() or len(self._places.get(term, ())) < _WELL_KNOWN)
            for term in self._words.terms(" ".join(_NAME_OR_NUMBER.findall(claim)))
        )
        is_covered = sum(term in known for term in terms) >= _LEAST_SUPPORT * len(terms)
        return is_covered and not has_new_fact and self._agrees(claim, passages)

    def _agrees(self, claim: str, passages: list[Sentence]) -> bool:
        words, claimed, terms = self._words, set(split_words(claim)), set(self._words.terms(claim))
        if claimed & words.negations and not any(
            words.negations.intersection(split_words(s.text)) for s in passages
        ):
            return False
        source = split_words(passages[0].text)
        reporting = GRAMMARS[words.language].reporting if words.language in GRAMMARS else frozenset()
        for markers, substitutes in (
            (words.negations, words.negations),
            (words.hedges, words.hedges | reporting),
        ):
            for index, word in enumerate(source):
                # The marker governs the next content word. If the claim has that word, it needs a marker too.
                governed = words.terms(" ".join(source[index + 1 : index + 5]))[:1]
                is_kept = claimed & substitutes or terms.issuperset(words.terms(word) or [""])
                if word in markers and governed and terms.issuperset(governed) and not is_kept:
                    return False
        return True

    def _terms(self, sentence: Sentence) -> set[str]:
        return {*sentence.terms, *self._speakers.get(sentence.speaker, ())}
