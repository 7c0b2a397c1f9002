"""The benchmark's arithmetic, and a run of it on the stand-in model."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from build_scripts.benchmark.measure import extrapolate
from build_scripts.benchmark.texts import classic_chunks
from build_scripts.benchmark.visitor import Timing


def test_extrapolation_counts_the_reading_once():
    timing = Timing("", 32, outputs=[30, 31, 32], longest_block=0, memory_before=0, memory_peak=0)
    assert extrapolate(timing, tokens=3).seconds == 32
    assert extrapolate(timing, tokens=61).seconds == 90


@pytest.mark.parametrize(("length", "sizes"), [(3000, [3000]), (3001, [3000, 201]), (5800, [3000, 3000])])
def test_the_classic_recipe_has_no_needless_chunk(length, sizes):
    assert [len(chunk) for chunk in classic_chunks("x" * length)] == sizes


def test_a_run_reports_each_system(tiny_model, tmp_path):
    text = "The council voted on Tuesday to close the old harbour bridge for eighteen months of repairs."
    (tmp_path / "news.jsonl").write_text(json.dumps({"text": text}))
    for name in ("rfc1459.txt", "book.txt"):
        (tmp_path / name).touch()
    options = [tmp_path, "--model", tiny_model, "--systems", "gistlet", "plain", "--on", "2", "--no-long"]
    command = [sys.executable, "-m", "build_scripts.benchmark", *options]
    report = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)
    for system in ("Gistlet", "(b) plain int8 loop"):
        assert re.search(rf"\| 2 threads \| {re.escape(system)} \| \d\d MB \| [\d.]+ s \|", report)
    assert re.search(r"\| an article \| .* s \([1-9]\d* steps\)", report)
