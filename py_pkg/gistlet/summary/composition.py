"""Turns a document into the sentences of its summary."""

import math
from collections.abc import AsyncIterator

from gistlet.options import Options
from gistlet.summary.decoding import Decoder
from gistlet.summary.headline import write_headline
from gistlet.summary.selection import Weights, choose, context_terms, term_weights
from gistlet.summary.teaser import write_invitation
from gistlet.summary.writer import Writer
from gistlet.text.document import Document

_SHARE_OF_SENTENCES = (0.5, 0.65, 0.8)
"""By length: a summary of a short text must still leave something out."""
_WORDS_PER_SENTENCE = (18, 18, 24)
_WORDS_IN_A_LONE_SENTENCE = 26


async def compose(
    document: Document,
    options: Options,
    context: str,
    decoder: Decoder | None,
    weights: Weights | None = None,
) -> AsyncIterator[str]:
    focus = context_terms(context, document)
    writer = Writer(
        document, weights or term_weights(document.sentences, focus), focus, decoder, weights is None
    )
    if options.type == "headline":
        yield await write_headline(writer, options.limit)
        return
    count = min(options.limit, math.ceil(_SHARE_OF_SENTENCES[options.length_rank] * len(document.sentences)))
    chosen = choose(document, writer.ranked(), count)
    # A teaser holds one point back, and asks about it instead.
    withheld = chosen.pop() if options.type == "teaser" else None
    words = _WORDS_PER_SENTENCE[options.length_rank] if count > 1 else _WORDS_IN_A_LONE_SENTENCE
    said: set[str] = set()
    for sentence in sorted(chosen, key=lambda sentence: sentence.start):
        if (text := await writer.shorten(sentence, words)) not in said:
            said.add(text)
            yield text
    if withheld:
        yield await write_invitation(writer, withheld)
