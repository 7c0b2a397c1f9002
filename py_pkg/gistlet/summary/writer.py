"""Writes one summary sentence from one source sentence."""

from collections.abc import Iterator
from dataclasses import dataclass

from gistlet.editing.openings import requoted, standalone
from gistlet.editing.revision import revise, safe_forms, trim
from gistlet.editing.speech import report
from gistlet.summary.decoding import Decoder
from gistlet.summary.prompts import REWRITE, Task
from gistlet.summary.selection import Scope, rank_sentences
from gistlet.summary.weights import Weights
from gistlet.text.document import Document, Sentence
from gistlet.text.words import count_words

_WORTH_REWRITING = range(10, 70)  # words
_MOST_TOKENS = 200
_SHORT_ENOUGH = 0.7
_PLAUSIBLE = -3.0  # logits


@dataclass(frozen=True)
class Writer:
    document: Document
    weights: Weights
    decoder: Decoder | None = None
    scope: Scope = Scope.PART

    def ranked(self) -> Iterator[Sentence]:
        return rank_sentences(self.document, self.weights, self.scope)

    def worth(self, text: str) -> float:
        return sum(
            self.weights.terms.get(term, 0.0) for term in dict.fromkeys(self.document.lexicon.terms(text))
        )

    def plain(self, sentence: Sentence) -> str:
        """The source's own words, made fit to stand alone."""
        if sentence.speaker:
            return report(sentence, self.document)
        return standalone(requoted(sentence.text, sentence.is_quoted), self.document.lexicon)

    def trimmed(self, text: str, most_words: int) -> str:
        return trim(text, self.document.lexicon, self.worth, most_words)

    async def shorten(self, sentence: Sentence, most_words: int) -> str:
        """The model's rewrite as far as it passes the checks, trimmed further if it is still long."""
        source, task = self.plain(sentence), REWRITE.get(self.document.language)
        if not (
            task and count_words(source) in _WORTH_REWRITING and (draft := await self.draft(task, source))
        ):
            return self.trimmed(source, most_words)
        text = self.trimmed(revise(source, draft, self.document.lexicon, self.worth), most_words)
        # If little of the draft survived, the model tries again, choosing among the safe omissions alone.
        if count_words(text) > most_words * _SHORT_ENOUGH and text.rstrip(".") in source:
            forms = safe_forms(text, self.document.lexicon, self.worth)
            margins = await self.margins(task, source, text, forms)
            return max(
                (form for form in margins if margins[form] > _PLAUSIBLE),
                key=margins.__getitem__,
                default=text,
            )
        return text

    async def margins(self, task: Task, text: str, answer: str, others: list[str]) -> dict[str, float]:
        """See `Decoder.margins`. Empty where the model has no part."""
        decoder = self._decoder_for(text) if others else None
        return (
            dict(zip(others, await decoder.margins(task, text, answer, others), strict=True))
            if decoder
            else {}
        )

    async def draft(self, task: Task, text: str) -> str:
        """Unchecked, and empty where the model has no part."""
        decoder = self._decoder_for(text)
        return await decoder.write(task, text, len(decoder.runtime.encode(text)) + 8) if decoder else ""

    def _decoder_for(self, text: str) -> Decoder | None:
        """The model never reads more than a sentence's worth, which bounds its time and memory."""
        return (
            self.decoder if self.decoder and len(self.decoder.runtime.encode(text)) <= _MOST_TOKENS else None
        )
