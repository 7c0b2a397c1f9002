"""The results as Markdown."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from textwrap import indent

from build_scripts.benchmark.measure import Result, Run, Target

NAMES = {
    "gistlet": "Gistlet",
    "speed": 'Gistlet, "speed"',
    "plain": "(b) plain int8 loop",
    "stock": "(a) stock pipeline",
}
Row = Sequence[object]


def report(results: list[Result]) -> str:
    results = sorted(
        results, key=lambda result: (_setting(result.target), list(NAMES).index(result.target.system))
    )
    who = ["Runs on", "System"]
    tables = {
        "Loading": (
            [*who, "Download", "First load", "Cached load", "Peak memory", "Longest main-thread block"],
            map(_loading_row, results),
        ),
        "An article (mean, warm)": (
            [*who, "Articles", "Words written", "First text", "Total", "Times faster than (a)"],
            (_article_row(result, results) for result in results),
        ),
        "Long texts": (
            [*who, "Text", "Total", "Times faster than (a)", "Peak memory", "Growth during the call"],
            (_long_row(result, name, results) for result in results for name in result.long),
        ),
        "Where Gistlet's time goes": (
            [*who, "Text", "Reading", "Writing", "Tokenizer", "Python and the rest"],
            (row for result in results if not result.target.is_baseline for row in _split_rows(result)),
        ),
    }
    sections = [f"## {title}\n\n{_table(header, list(rows))}" for title, (header, rows) in tables.items()]
    return "\n\n".join([*sections, "\\* Extrapolated.", "## Summaries", *_summaries(results)])


def _table(header: Row, rows: list[Row]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [header, ["---"] * len(header), *rows])


def _setting(target: Target) -> str:
    return "WebGPU" if target.device == "webgpu" else f"{target.threads} thread{'s' * (target.threads > 1)}"


def _who(result: Result) -> Row:
    return _setting(result.target), NAMES[result.target.system]


def _megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def _total(runs: list[Run]) -> str:
    return f"{fmean(run.seconds for run in runs):,.1f} s" + "\\*" * any(run.extrapolated for run in runs)


def _speedup(runs: list[Run], stock: list[Run]) -> str:
    return f"{sum(run.seconds for run in stock) / sum(run.seconds for run in runs):.1f}" if stock else ""


def _stock_beside(result: Result, results: list[Result]) -> Iterator[Result]:
    return (other for other in results if other.target == replace(result.target, system="stock"))


def _loading_row(result: Result) -> Row:
    timings = [result.first_load, result.cached_load, *(run.timing for run in result.articles)]
    block = max(timing.longest_block for timing in [*timings, *(run.timing for run in result.long.values())])
    return [
        *_who(result),
        _megabytes(result.downloaded),
        f"{result.first_load.seconds:.1f} s",
        f"{result.cached_load.seconds:.1f} s",
        _megabytes(max(timing.memory_peak for timing in timings)),
        f"{block:.0f} ms" if block else "under 50 ms",
    ]


def _article_row(result: Result, results: list[Result]) -> Row:
    runs = result.articles
    stock = [run for other in _stock_beside(result, results) for run in other.articles]
    words = fmean(len(run.timing.text.split()) for run in runs)
    return [
        *_who(result),
        len(runs),
        "as (b)" if any(run.extrapolated for run in runs) else round(words),
        f"{fmean(run.timing.outputs[0] for run in runs):.1f} s",
        _total(runs),
        _speedup(runs, stock),
    ]


def _long_row(result: Result, name: str, results: list[Result]) -> Row:
    run = result.long[name]
    stock = [other.long[name] for other in _stock_beside(result, results) if name in other.long]
    peak, before = run.timing.memory_peak, run.timing.memory_before
    return [
        *_who(result),
        name,
        _total([run]),
        _speedup([run], stock),
        _megabytes(peak),
        _megabytes(peak - before),
    ]


def _split_rows(result: Result) -> Iterator[Row]:
    groups = {"an article": result.articles} | {name: [run] for name, run in result.long.items()}
    for name, runs in groups.items():
        cells, rest = [], fmean(run.seconds for run in runs)
        for kind in ("reading", "writing", "tokenizer"):
            spans = [span for run in runs for span in run.timing.spans if span["kind"] == kind]
            seconds, tokens = (sum(span[key] for span in spans) / len(runs) for key in ("seconds", "tokens"))
            amount = f"{len(spans) / len(runs):.0f} steps" if kind == "writing" else f"{tokens:,.0f} tokens"
            cells.append(f"{seconds:.1f} s ({amount})")
            rest -= seconds
        yield [*_who(result), name, *cells, f"{rest:.1f} s"]


def _summaries(results: list[Result]) -> Iterator[str]:
    for result in results:
        runs = {f"article {number}": run for number, run in enumerate(result.articles, 1)} | result.long
        for name, run in runs.items():
            if not run.extrapolated:
                yield f"{', '.join(map(str, _who(result)))}, {name}:\n\n{indent(run.timing.text, '    ')}"
