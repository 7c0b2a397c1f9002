"""An entailment model that says whether a source supports a sentence. It is no part of the product."""

import re
from collections.abc import MutableMapping
from functools import cached_property
from typing import Any

from gistlet.text.document import read_document

MODEL = "facebook/bart-large-mnli"
THRESHOLD = 0.8
_COVERING_SENTENCES = 3
_WHOLE_TRANSCRIPT = 2500  # characters


def premise(source: str, claim: str) -> str:
    """The first sentence and the three that best cover the claim; a short conversation whole."""
    document = read_document(source)
    if document.speakers and len(source) <= _WHOLE_TRANSCRIPT:
        return source
    lines = [f"{s.speaker}: {s.text}" if s.speaker else s.text for s in document.sentences]
    missing, chosen = set(document.lexicon.terms(claim)), {0}
    claimed = _words(claim)
    for _ in range(min(_COVERING_SENTENCES, len(lines) - 1)):
        best = max(
            (index for index in range(len(lines)) if index not in chosen),
            key=lambda index: (
                len(missing.intersection(document.sentences[index].terms)),
                len(claimed & _words(lines[index])),
            ),
        )
        chosen.add(best)
        missing -= set(document.sentences[best].terms)
    return " ".join(lines[index] for index in sorted(chosen))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


class Judge:
    def __init__(self, verdicts: MutableMapping[str, Any]) -> None:
        self._verdicts = verdicts

    def supports(self, source: str, claim: str) -> bool:
        pair = premise(source, claim), claim
        key = repr((MODEL, pair))
        if key not in self._verdicts:
            scores = self._classifier({"text": pair[0], "text_pair": pair[1]}, top_k=None, truncation=True)
            self._verdicts[key] = next(score["score"] for score in scores if score["label"] == "entailment")
        return bool(self._verdicts[key] >= THRESHOLD)

    @cached_property
    def _classifier(self) -> Any:
        from transformers import pipeline

        return pipeline("text-classification", model=MODEL)
