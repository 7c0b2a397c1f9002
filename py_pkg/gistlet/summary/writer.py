"""Writes one summary sentence from one source sentence."""

from collections.abc import Iterator
from dataclasses import dataclass

from gistlet.summary.decoding import Decoder
from gistlet.summary.prompts import REWRITE, Task
from gistlet.summary.rendering import finished
from gistlet.summary.revision import revise, tidy, trim
from gistlet.summary.selection import Weights, rank_sentences
from gistlet.summary.speech import report
from gistlet.text.document import Document, Sentence
from gistlet.text.words import count_words

_WORTH_REWRITING = range(10, 70)  # words
_MOST_TOKENS = 200


@dataclass(frozen=True)
class Writer:
    document: Document
    weights: Weights
    focus: frozenset[str]
    decoder: Decoder | None
    favours_opening: bool = False

    def ranked(self) -> Iterator[Sentence]:
        return rank_sentences(self.document, self.weights, favours_opening=self.favours_opening)

    def plain(self, sentence: Sentence) -> str:
        """The source's own words, made fit to stand alone."""
        text = (
            report(sentence, self.document)
            if sentence.speaker
            else tidy(sentence.text, self.document.lexicon)
        )
        return finished(text)

    async def shorten(self, sentence: Sentence, most_words: int) -> str:
        text, words = self.plain(sentence), self.document.lexicon
        task = REWRITE.get(words.language)
        if task and count_words(text) in _WORTH_REWRITING and (draft := await self.draft(task, text)):
            revised = revise(text, draft, words)
            if self.focus.intersection(words.terms(text)) <= set(words.terms(revised)):
                text = revised
        return trim(text, words, self.weights, most_words)

    async def draft(self, task: Task, text: str) -> str | None:
        """Unchecked. None without a model, or if the model rambles."""
        if self.decoder is None:
            return None
        length = len(self.decoder.runtime.encode(text))
        return await self.decoder.write(task, text, length + 8) if length <= _MOST_TOKENS else None
