"""Export and import, and SillyTavern's chat files."""

import json
from pathlib import Path

import pytest
from gistlet.memory import ConversationMemory
from memory.support import Writer, assistant, chat, create, system, user

FIXTURES = Path(__file__).parent / "fixtures"
SAVED = (FIXTURES / "memory-v1.json").read_text(encoding="utf-8")
SAVED_CHAT = json.loads((FIXTURES / "memory-v1-chat.json").read_text(encoding="utf-8"))
TAVERN = (FIXTURES / "sillytavern.jsonl").read_text(encoding="utf-8").strip()


def holds(whole, part):
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return all(holds(a, b) for a, b in zip(whole, part, strict=True))
    return whole == part


async def test_a_version_1_file_opens_whole():
    """The fixtures stand for files that people have saved. Never regenerate them."""
    memory = await ConversationMemory.import_(SAVED, summarize=Writer())
    assert holds(json.loads(memory.export()), json.loads(SAVED))
    assert [summary.covers for summary in await memory.history(SAVED_CHAT)] == [2, 6, 6]
    assert (await memory.gauge(SAVED_CHAT)).branch.prompt_tokens == 120
    assert await memory.build(SAVED_CHAT) == [
        SAVED_CHAT[0],
        user("Earlier: Inês wants a train to Porto.\nThe 09:39 costs 31 €. 🚆"),
        *SAVED_CHAT[7:],
    ]


async def test_an_export_reopens_as_text_or_as_data_and_takes_new_settings():
    memory = await create(prompt_interval=10)
    await memory.update([user("half a pair \ud83d"), *chat(10)])
    saved = memory.export().encode().decode()
    for form in (saved, "\ufeff" + saved, json.loads(saved)):
        assert (await ConversationMemory.import_(form)).export() == saved
    reopened = await ConversationMemory.import_(saved, context_window=500)
    assert (reopened.settings.context_window, reopened.settings.prompt_interval) == (500, 10)


def altered(**fields):
    return json.dumps(json.loads(SAVED) | fields)


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (SAVED[:200], "damaged: it is not valid JSON"),
        ("[]", "not a saved memory"),
        (None, "not a saved memory"),
        (altered(version=2), "version 2, which needs a newer Gistlet"),
        (altered(version="1"), "damaged: its version"),
        (altered(summaries=None), "damaged: memory.summaries must be a list"),
        (altered(summaries=[{"covers": 2}]), r"damaged: memory.summaries\[0\].fingerprint is required"),
        (SAVED.replace('"covers": 2', '"covers": -2'), "damaged: .*covers must be at least 0"),
        (SAVED.replace('"fingerprint": "', '"fingerprint": "x'), "damaged: .*fingerprint"),
    ],
    ids=range(9),
)
async def test_a_damaged_or_newer_file_is_refused(saved, message):
    with pytest.raises(ValueError, match=message):
        await ConversationMemory.import_(saved)


async def test_a_sillytavern_chat_brings_its_summaries():
    memory = await create()
    await memory.import_sillytavern(TAVERN)
    messages = await memory.import_sillytavern(TAVERN)
    assert [(m["role"], m["name"], "hidden" in m) for m in messages[:4]] == [
        ("assistant", "Keeper", False),
        ("user", "Wren", False),
        ("assistant", "Keeper", False),
        ("user", "Wren", True),
    ]
    assert [(s.covers, s.model) for s in await memory.history(messages)] == [
        (3, "sillytavern"),
        (6, "sillytavern"),
    ]
    built = await memory.build(messages)
    assert built[0] == system("[Summary: Wren has the brass key, and a storm has cut off the lighthouse.]")
    assert built[2] == {"role": "user", "name": "Wren", "content": "I came about the lamp."}
    assert len(built) == len(messages)


@pytest.mark.parametrize("has_header", [True, False])
async def test_a_sillytavern_chat_is_written_back_whole_even_after_saving(has_header):
    text = TAVERN if has_header else TAVERN.partition("\n")[2]
    memory = await create()
    messages = await memory.import_sillytavern("\ufeff" + text.replace("\n", "\r\n") + "\r\n\r\n")
    reopened = await ConversationMemory.import_(memory.export())
    assert await reopened.export_sillytavern(json.loads(json.dumps(messages))) == text


async def test_changes_reach_the_sillytavern_file_and_spare_unknown_fields():
    memory = await create()
    messages = await memory.import_sillytavern(TAVERN)
    messages[5]["content"] = "Edited."
    await memory.edit(messages, "By hand.")
    messages += [user("New"), assistant("Reply")]
    before, after = (
        [json.loads(line) for line in text.split("\n")]
        for text in (TAVERN, await memory.export_sillytavern(messages))
    )
    before[3]["extra"]["memory"] = before[3]["swipe_info"][1]["extra"]["memory"] = "By hand."
    before[6]["mes"] = before[6]["swipes"][0] = "Edited."
    del before[6]["extra"]["memory"]
    assert after[:-2] == before
    assert [(line["is_user"], line["mes"]) for line in after[-2:]] == [(True, "New"), (False, "Reply")]


async def test_any_chat_can_move_to_sillytavern_and_back():
    memory, other, messages = await create(), await create(), [system("Be kind."), *chat(6)]
    await memory.summarize_now(messages[:5])
    moved = await other.import_sillytavern(await memory.export_sillytavern(messages))
    assert [(m["role"], m["content"]) for m in moved] == [(m["role"], m["content"]) for m in messages]
    assert [(summary.text, summary.covers) for summary in await other.history(moved)] == [("S1", 4)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "is empty"),
        (TAVERN[:-5], "Line 8 .* not valid JSON"),
        ("[1]", "not a JSON object"),
        ('{"a":1}', "`mes`"),
    ],
    ids=range(4),
)
async def test_a_damaged_chat_file_is_refused_with_its_line(text, message):
    with pytest.raises(ValueError, match=message):
        await (await create()).import_sillytavern(text)
