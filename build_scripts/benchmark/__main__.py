"""Times Gistlet in Chromium beside (a) the stock transformers.js pipeline and (b) a plain int8 loop."""

import argparse
import os
import platform
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Playwright, sync_playwright

from build_scripts.benchmark.host import Host, build_site
from build_scripts.benchmark.measure import Bench, Result, Target
from build_scripts.benchmark.report import NAMES, report
from build_scripts.benchmark.texts import read_texts
from build_scripts.benchmark.visitor import new_visitor

SETTINGS = {"2": ("wasm", 2), "1": ("wasm", 1), "webgpu": ("webgpu", 1)}


def parse_arguments(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="make bench", description=__doc__)
    add = parser.add_argument
    add("data", nargs="?", type=Path, help="a folder with news.jsonl, rfc1459.txt and book.txt")
    add("--model", help="a hub name or folder, in place of the default model")
    add("--systems", nargs="+", choices=NAMES, default=list(NAMES))
    add("--on", nargs="+", choices=SETTINGS, default=list(SETTINGS), help="threads, or a hardware GPU")
    add("--articles", type=int, choices=range(1, 41), metavar="N", default=3, help="default: 3")
    add("--no-long", action="store_true", help="leave out the long texts")
    add("--whole", action="store_true", help="run (a) to its last token, and everything on one thread too")
    return parser.parse_args(argv)


def measure_all(playwright: Playwright, host: Host, arguments: argparse.Namespace) -> Iterator[Result]:
    bench = Bench(host, read_texts(arguments.data, arguments.articles), whole=arguments.whole)
    with new_visitor(playwright, host.url, gpu=True) as visitor:
        automatic = visitor.page.evaluate("Gistlet.diagnostics()")
        machine = f"{os.cpu_count()} cores ({platform.machine()})"
        print(
            f"{automatic['model']}, Chromium {visitor.browser.version}, {machine}; {automatic['reason']}.\n"
        )
    for device, threads in (SETTINGS[name] for name in arguments.on):
        if device == "webgpu" and automatic["device"] != "webgpu":
            continue
        brief = (device, threads) == SETTINGS["1"] and not arguments.whole
        # In the order of NAMES, because (a) is extrapolated to the length that (b) wrote.
        for system in (system for system in NAMES if system in arguments.systems):
            if device == "webgpu" and system == "speed":
                continue
            host.sent.clear()
            with new_visitor(playwright, host.url, gpu=device == "webgpu") as visitor:
                articles, long = 1 if brief else arguments.articles, not (brief or arguments.no_long)
                yield bench.measure(visitor, Target(system, device, threads), articles, long=long)


def main(argv: list[str] | None = None) -> None:
    arguments = parse_arguments(argv)
    with tempfile.TemporaryDirectory() as folder:
        build_site(Path(folder), arguments.model, with_stock="stock" in arguments.systems)
        with Host(Path(folder)) as host, sync_playwright() as playwright:
            print(report(list(measure_all(playwright, host, arguments))))


if __name__ == "__main__":
    main()
