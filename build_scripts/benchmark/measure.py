"""What each system is asked to do, and how a baseline that is too slow to finish is extrapolated."""

import sys
from dataclasses import asdict, dataclass, field, replace

from build_scripts.benchmark.host import Host
from build_scripts.benchmark.texts import Texts, classic_chunks
from build_scripts.benchmark.visitor import Timing, Visitor


@dataclass(frozen=True)
class Task:
    instruction: str
    max_tokens: int
    """About what the shape needs. The model often runs on, which would flatter Gistlet."""


# The shapes of Gistlet's default summary, and of the long tldr that the classic recipe asks of each chunk.
ARTICLE_TASK = Task("Summarize the user's text as three short bullet points.", 70)
CHUNK_TASK = Task("Summarize the user's text in one paragraph of at most five sentences.", 120)
SAMPLED_TOKENS = 8
WARM_UP_RUNS = 3


@dataclass(frozen=True)
class Target:
    system: str
    device: str
    threads: int

    @property
    def is_baseline(self) -> bool:
        return self.system in ("plain", "stock")


@dataclass(frozen=True)
class Run:
    timing: Timing
    seconds: float
    extrapolated: bool = False


@dataclass
class Result:
    target: Target
    first_load: Timing
    cached_load: Timing
    downloaded: int
    articles: list[Run] = field(default_factory=list)
    long: dict[str, Run] = field(default_factory=dict)


def extrapolate(timing: Timing, tokens: int) -> Run:
    """As if the run had gone on to `tokens` tokens, at the pace of those after its first."""
    first, *later = timing.outputs
    pace = (later[-1] - first) / len(later)
    return Run(timing, first + pace * (tokens - 1), extrapolated=True)


class Bench:
    def __init__(self, host: Host, texts: Texts, *, whole: bool) -> None:
        self._host = host
        self._texts = texts
        self._whole = whole
        self._lengths: dict[str, int] = {}
        """How many tokens a baseline that ran to the end wrote for each text."""

    def measure(self, visitor: Visitor, target: Target, articles: int, *, long: bool) -> Result:
        print(f"Measuring {target.system} on {target.device}, threads: {target.threads}", file=sys.stderr)
        first_load = visitor.act("load", **asdict(target))
        downloaded = sum(self._host.sent.values())
        result = Result(target, first_load, self._load_and_warm(visitor, target), downloaded)
        for text in self._texts.articles[:articles]:
            result.articles.append(self._summarize(visitor, target, text))
        if long and target.is_baseline:
            name, text = next(iter(self._texts.long.items()))
            result.long[name] = self._classic_recipe(visitor, target, text)
        elif long:
            for name, text in self._texts.long.items():
                self._load_and_warm(visitor, target)  # WebAssembly's memory never shrinks, so start afresh
                timing = visitor.act("summarize", text=text, long=True)
                result.long[name] = Run(timing, timing.seconds)
        if not target.is_baseline:
            ran_on = visitor.page.evaluate("Gistlet.diagnostics()")
            if ran_on["device"] != target.device:
                sys.exit(f"Gistlet left {target.device}: {ran_on['reason']}")
        return result

    def _load_and_warm(self, visitor: Visitor, target: Target) -> Timing:
        visitor.come_back()
        load = visitor.act("load", **asdict(target))
        if target.is_baseline:
            for _ in range(WARM_UP_RUNS):
                visitor.act("write", system="Be brief.", user="Name three rivers.", maxTokens=2)
        else:
            visitor.act("summarize", text=self._texts.warm_up, long=False)
        return load

    def _summarize(self, visitor: Visitor, target: Target, text: str) -> Run:
        if target.is_baseline:
            return self._write(visitor, target, ARTICLE_TASK, text)
        timing = visitor.act("summarize", text=text, long=False)
        return Run(timing, timing.seconds)

    def _write(self, visitor: Visitor, target: Target, task: Task, text: str) -> Run:
        slow = target.system == "stock" and target.device == "wasm"
        cut_short = slow and not self._whole and text in self._lengths
        limit = SAMPLED_TOKENS if cut_short else task.max_tokens
        timing = visitor.act("write", system=task.instruction, user=text, maxTokens=limit)
        if cut_short and len(timing.outputs) == SAMPLED_TOKENS:
            return extrapolate(timing, self._lengths[text])
        self._lengths.setdefault(text, len(timing.outputs))
        return Run(timing, timing.seconds)

    def _classic_recipe(self, visitor: Visitor, target: Target, text: str) -> Run:
        """The median chunk stands for all. The later passes over the summaries are left out."""
        chunks = sorted(classic_chunks(text), key=lambda chunk: len(chunk.split()))
        run = self._write(visitor, target, CHUNK_TASK, chunks[len(chunks) // 2])
        return replace(run, seconds=run.seconds * len(chunks), extrapolated=True)
