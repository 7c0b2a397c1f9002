"""Gistlet costs a page nothing until it is used, and gives back what it took."""

from visitor import (
    assert_summarizes,
    availability,
    configure,
    diagnostics,
    hold,
    run,
    run_in_worker_first,
    stored_keys,
    summarize,
    wait_until,
)
from web_host import ISOLATION


def test_the_script_is_small_and_probing_fetches_and_stores_nothing(page, host):
    assert (host.folder / "gistlet.js").stat().st_size < 30_000
    host.open(page)
    assert set(host.fetched("/")) == {"/blank", "/gistlet.js"}

    assert availability(page) == availability(page, preference="speed") == "downloadable"
    assert diagnostics(page)["loaded"] == []
    assert set(host.fetched("/")) == {"/blank", "/gistlet.js", "/manifest.json"}
    assert page.workers == []
    assert page.evaluate("caches.keys()") == []


def test_each_preference_downloads_what_it_announced_and_no_more(page, host):
    announced = diagnostics(host.open(page))["missingBytes"]
    assert_summarizes(page, preference="speed")
    assert host.fetched("onnxruntime") == host.fetched("weights") == []
    assert (availability(page, preference="speed"), availability(page)) == ("available", "downloadable")

    assert_summarizes(page)
    assert host.bytes_fetched("/parts/") == announced
    assert host.fetched("webgpu") == []


def test_python_starts_while_the_model_downloads(page, host):
    release = hold(host, "weights")
    run(host.open(page), "window.created = Summarizer.create()")
    wait_until(page, lambda: "python" in diagnostics(page)["loaded"])
    assert availability(page) == "downloading"
    release()
    run(page, "await created")
    assert availability(page) == "available"


def test_summarizers_share_one_worker_that_ends_when_idle_and_returns_when_needed(page, host):
    together = run(
        host.open(page),
        """const types = ["tldr", "key-points", "teaser"];
        window.all = await Promise.all(types.map((type) => Summarizer.create({type})));
        return Promise.all(all.map((each) => each.summarize(text)));""",
    )
    assert all(together)
    assert len(page.workers) == 1
    downloads = host.fetched()
    assert len(downloads) == len(set(downloads))

    configure(page, idleTimeout=100)
    wait_until(page, lambda: not page.workers)
    assert availability(page) == "available"
    configure(page, idleTimeout=60_000)
    one_by_one = [run(page, "return all[index].summarize(text)", index=index) for index in range(3)]
    assert one_by_one == together
    assert host.fetched() == downloads


def test_threads_run_only_on_an_isolated_page_and_change_no_summary(page, host, start_host):
    # The features that Firefox and Safari lack are not needed.
    run_in_worker_first(host, "delete WebAssembly.Suspending; delete WebAssembly.promising")
    configure(host.open(page), threads=2)
    alone = summarize(page)
    assert (diagnostics(page)["threads"], len(page.workers)) == (1, 1)

    configure(start_host(host.folder, ISOLATION).open(page), threads=2)
    assert summarize(page) == alone
    assert (diagnostics(page)["threads"], len(page.workers)) == (2, 2)


def test_when_threads_cannot_start_one_thread_serves(page, start_host, tiny_bundle):
    host = start_host(tiny_bundle, ISOLATION)
    run_in_worker_first(host, "if (self.name.startsWith('em-pthread')) throw new RangeError('out of memory')")
    configure(host.open(page), threads=2)
    assert_summarizes(page)
    assert diagnostics(page)["threads"] == 1


def test_clearing_the_cache_frees_storage_and_memory(page, host):
    assert_summarizes(host.open(page))
    assert stored_keys(page)
    run(page, "await Gistlet.clearCache()")
    wait_until(page, lambda: not page.workers)
    assert page.evaluate("caches.keys()") == []
    assert availability(page) == "downloadable"


ROUNDS = """
for (let round = 0; round < rounds; round++) {
  // Every round brings 40 KB of new text, so that keeping any of it would show.
  const input = `${text} Round ${round} ended.`;
  const summarizer = await Summarizer.create({type: "headline"});
  const control = new AbortController();
  const aborted = summarizer.summarize(input + " ".repeat(40_000), {signal: control.signal}).catch(() => {});
  await summarizer.measureInputUsage(input + " ".repeat(40_000));
  control.abort();
  await aborted;
  if (!(await summarizer.summarize(input))) throw new Error("no summary");
  summarizer.destroy();
}
return (await performance.measureUserAgentSpecificMemory()).bytes;
"""


def test_200_rounds_leave_memory_flat(page, start_host, tiny_bundle):
    configure(start_host(tiny_bundle, ISOLATION).open(page), threads=1)
    settled = run(page, ROUNDS, rounds=20)
    assert run(page, ROUNDS, rounds=200) - settled < 2_000_000
