"""Greedy decoding that reuses the cache and verifies several guessed tokens in one step."""

import asyncio
import re
from collections.abc import Sequence
from itertools import pairwise
from weakref import WeakKeyDictionary

from gistlet.errors import NotSupportedError
from gistlet.runtime import Candidates, Runtime
from gistlet.summary.prompts import Task
from gistlet.text.lexicon import lexicon

_SLICE = 128  # prompt tokens per step, so that an abort never waits long
_DRAFT = 7
_ASTRAY = 10
_LONGEST_MATCH = 4
_COMMON_TEXT = " ".join([*sorted(lexicon("en").function_words), *",.:?"]) + "?"
_SLOTS = ("\ue000", "\ue001")


class Decoder:
    """Owns a runtime's key/value cache."""

    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self._turn = asyncio.Lock()
        self.stops = frozenset(runtime.control_tokens.values())
        self._cached: list[int] = []
        self._common = runtime.encode(_COMMON_TEXT)
        frame = re.split("|".join(_SLOTS), runtime.render_chat(*_SLOTS))
        if len(frame) != len(_SLOTS) + 1:
            raise NotSupportedError(
                "The model's chat template must show the system and the user message once each."
            )
        self._frame = [self._encode_template(piece) for piece in frame]
        self._turn_end = next((token for token in self._frame[1] if token in self.stops), self._frame[1][0])

    def prompt(self, task: Task, text: str) -> list[int]:
        """Control tokens come from the template alone, never from the messages."""
        encode = self.runtime.encode
        opening, to_user, to_assistant = self._frame
        tokens = [*opening, *encode(task.instruction), *to_user]
        for question, answer in task.examples:
            tokens += [*encode(question), *to_assistant, *encode(answer), *to_user]
        return [*tokens, *encode(text), *to_assistant]

    async def write(self, task: Task, text: str, most_tokens: int, *, any_word: bool = False) -> str:
        """The model's own answer, cut off after about `most_tokens`.

        Unless `any_word` is set, it chooses among function words and those of the prompt, which is quicker.
        """
        tokens = self.prompt(task, text)
        start, source = len(tokens), self.runtime.encode(text)
        own_words = self.runtime.encode(f" {text} {text.lower()} {task.words}")
        vocabulary = None if any_word else sorted({*self._common, *tokens, *own_words, *self.stops})
        async with self._turn:
            while len(tokens) - start <= most_tokens and (any_word or _follows(tokens[start:], source)):
                draft = guess_ahead(tokens, source) if len(tokens) > start else source[:_DRAFT]
                steps = await self._read(tokens + draft, len(draft) + 1, vocabulary, 1)
                for ((token, _),), guess in zip(steps, [*draft, None], strict=True):
                    if token in self.stops:
                        return self.runtime.decode(tokens[start:]).strip()
                    tokens.append(token)
                    if token != guess:
                        break
        return self.runtime.decode(tokens[start:]).strip()

    async def margins(self, task: Task, text: str, answer: str, others: Sequence[str]) -> list[float]:
        """By how many logits the model prefers each other answer where it departs from `answer`.

        One step judges them all.
        """
        own, *rivals = ([*self.runtime.encode(each), self._turn_end] for each in (answer, *others))
        forks = [_shared_length(own[:-1], rival[:-1]) for rival in rivals]
        vocabulary = sorted(
            {tokens[fork] for fork, rival in zip(forks, rivals, strict=True) for tokens in (own, rival)}
        )
        read = self.prompt(task, text) + own[: max(forks)]
        async with self._turn:
            steps = list(map(dict, await self._read(read, max(forks) + 1, vocabulary, len(vocabulary))))
        return [
            steps[fork][rival[fork]] - steps[fork][own[fork]]
            for fork, rival in zip(forks, rivals, strict=True)
        ]

    def _encode_template(self, text: str) -> list[int]:
        control = self.runtime.control_tokens
        names = "|".join(map(re.escape, sorted(control, key=len, reverse=True))) or "(?!)"
        pieces = re.split(f"({names})", text)
        return [
            token
            for piece in pieces
            for token in ([control[piece]] if piece in control else self.runtime.encode(piece))
        ]

    async def _read(
        self, tokens: list[int], positions: int, vocabulary: Sequence[int] | None, top: int
    ) -> list[Candidates]:
        needed_from = len(tokens) - positions
        keep = _shared_length(self._cached, tokens[:needed_from])
        # A step that fails may leave anything in the cache.
        self._cached = []
        while needed_from - keep > _SLICE:
            await self.runtime.forward(keep, tokens[keep : keep + _SLICE], 1, [0], 1)
            keep += _SLICE
        steps = await self.runtime.forward(keep, tokens[keep:], positions, vocabulary, top)
        self._cached = tokens
        return steps


def _shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    differences = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))


def _follows(written: Sequence[int], source: Sequence[int]) -> bool:
    """A draft whose latest stretch shares no pair of tokens with its source would fail the checks anyway."""
    return len(written) < _ASTRAY or not set(pairwise(written[-_ASTRAY:])).isdisjoint(pairwise(source))


def guess_ahead(tokens: Sequence[int], source: Sequence[int]) -> list[int]:
    """What follows the longest match of the latest tokens in the source."""
    best_length, best_end = 0, 0
    for end, token in enumerate(source, 1):
        if token == tokens[-1]:
            length = 1
            while (
                length < min(_LONGEST_MATCH, end, len(tokens))
                and source[end - 1 - length] == tokens[-1 - length]
            ):
                length += 1
            if length > best_length:
                best_length, best_end = length, end
    return list(source[best_end : best_end + _DRAFT]) if best_length else []


_decoders: WeakKeyDictionary[Runtime, Decoder] = WeakKeyDictionary()


def decoder_for(runtime: Runtime) -> Decoder:
    if runtime not in _decoders:
        _decoders[runtime] = Decoder(runtime)
    return _decoders[runtime]
