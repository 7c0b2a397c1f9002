"""The texts that the benchmark summarizes."""

import json
from dataclasses import dataclass
from pathlib import Path
from pydoc_data.topics import topics
from statistics import median

SAMPLES = Path(__file__).parents[2] / "web/demo/samples"
CHUNK_SIZE, CHUNK_OVERLAP = 3000, 200


@dataclass(frozen=True)
class Texts:
    articles: list[str]
    long: dict[str, str]
    """A long text and one about nine times its size, by name."""
    warm_up: str = (
        "The harbour ferry returned to service on Monday after three weeks of repairs. Engineers replaced "
        "both propellers. The operator said that fares would stay the same until spring, and that the first "
        "boat would again leave at six. About 900 people make the crossing each day."
    )


def read_texts(data: Path | None, articles: int) -> Texts:
    if data is None:
        manual = "\n\n".join(topics.values())
        long = {"a ninth of Python's help": manual[: len(manual) // 9], "Python's help": manual}
        return Texts([(SAMPLES / "article.txt").read_text("utf-8")], long)
    news = [json.loads(line)["text"] for line in (data / "news.jsonl").read_bytes().splitlines()]
    typical = median(map(len, news))
    news.sort(key=lambda text: abs(len(text) - typical))
    long = {name: (data / name).read_text("utf-8") for name in ("rfc1459.txt", "book.txt")}
    return Texts(news[:articles], long)


def classic_chunks(text: str) -> list[str]:
    starts = range(0, len(text) - CHUNK_OVERLAP, CHUNK_SIZE - CHUNK_OVERLAP)
    return [text[start : start + CHUNK_SIZE] for start in starts]
