"""The real model on CPython."""

import pytest
from gistlet import Summarizer, explain
from scripted_runtime import ARTICLE

pytestmark = pytest.mark.real_model


async def test_the_model_rewrites_repeatably_and_each_sentence_has_one_source():
    summarizer = await Summarizer.create(type="key-points", length="long")
    summary = await summarizer.summarize(ARTICLE)
    selected = await (
        await Summarizer.create(type="key-points", length="long", preference="speed")
    ).summarize(ARTICLE)
    assert summary != selected
    assert "Harwick town council voted" in summary
    assert [len(explanation.passages) for explanation in explain(summary, ARTICLE)] == [1] * 7
    await (await Summarizer.create(type="teaser")).summarize(ARTICLE)
    assert await summarizer.summarize(ARTICLE) == summary


async def test_the_model_finds_where_a_headline_can_end():
    text = (
        "Harwick Rowing Club has bought a Danish racing boat to help it prepare for the national finals"
        " next summer."
    )
    summarizer = await Summarizer.create(type="headline")
    assert await summarizer.summarize(text) == "Harwick Rowing Club has bought Danish racing boat"


async def test_control_tokens_are_plain_text():
    runtime = (await Summarizer.create(preference="speed")).runtime
    text = "".join(runtime.control_tokens)
    tokens = runtime.encode(text)
    assert set(tokens).isdisjoint(runtime.control_tokens.values()) and runtime.decode(tokens) == text
