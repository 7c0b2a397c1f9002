"""A runtime whose model says what a test tells it to. A token is a character."""

import asyncio
from pathlib import Path

ARTICLE = (Path(__file__).parent / "samples" / "article.txt").read_text("utf-8")
START, END = 0x110000, 0x110001


class ScriptedRuntime:
    """`answer` maps the last user message to the model's reply. By default it repeats the message."""

    writer_languages = ("en", "es", "pt", "fr", "de")

    def __init__(self, answer=lambda message: message):
        self.control_tokens = {"<start>": START, "<end>": END}
        self.answer = answer
        self.cache = []
        self.steps = []
        self.messages = []
        self.is_writer_loaded = False

    def encode(self, text):
        text.encode()  # a real tokenizer refuses lone surrogates too
        return list(map(ord, text))

    def decode(self, tokens):
        return "".join(chr(token) for token in tokens if token < START)

    def render_chat(self, system, user):
        return f"<start>{system}<end><start>{user}<end><start>"

    async def load_writer(self):
        self.is_writer_loaded = True

    async def forward(self, keep, tokens, positions, vocabulary, top):
        assert self.is_writer_loaded
        assert keep <= len(self.cache)
        await asyncio.sleep(0)
        self.steps.append(len(tokens))
        self.cache = self.cache[:keep] + list(tokens)
        ends = range(len(self.cache) - positions + 1, len(self.cache) + 1)
        choices = [self._next(self.cache[:end]) for end in ends]
        others = [
            [(token, -9.0 * (token == END)) for token in vocabulary or () if token != choice]
            for choice in choices
        ]
        return [
            [(choice, 9.0), *rest][: top + (top > 1)] for choice, rest in zip(choices, others, strict=True)
        ]

    def _next(self, tokens):
        starts = [0, 0, *(index for index, token in enumerate(tokens) if token == START)]
        message = self.decode(tokens[starts[-2] : starts[-1]])
        if self.messages[-1:] != [message]:
            self.messages.append(message)
        reply, written = self.answer(message), len(tokens) - starts[-1] - 1
        return END if written == len(reply) else ord(reply[written : written + 1] or " ")
