"""The permissions policy, and frames that are removed."""

import pytest
from page_script import run
from visitor import wait_until

ADD_FRAME = """
  const frame = Object.assign(document.createElement("iframe"), {src, allow});
  await new Promise((resolve) => { frame.onload = resolve; document.body.append(frame); });"""


@pytest.mark.parametrize(
    ("origin", "allow", "allowed"),
    [
        ("same", "", True),
        ("same", "summarizer 'none'", False),
        ("other", "", False),
        ("other", "summarizer", True),
    ],
)
def test_c24_c59_c60_the_permissions_policy_decides(page, host, shared_host, origin, allow, allowed):
    framed = host if origin == "same" else shared_host
    run(host.open(page), ADD_FRAME, src=f"{framed.url}/blank", allow=allow)
    script = """
      const monitor = () => { throw "monitor"; };
      return [await Summarizer.availability(), ...await outcomes(
        () => Summarizer.create({monitor}),
        () => Summarizer.create({signal: AbortSignal.abort("aborted")}))];"""
    expected = ["downloadable", "rejects monitor"] if allowed else ["unavailable", "rejects NotAllowedError"]
    assert run(page.frames[1], script) == [*expected, "rejects aborted"]


def test_c24_c61_c62_a_removed_frame_fails_new_calls_and_leaves_nothing_running(page, host):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    script = f"""{ADD_FRAME}
      const {{Summarizer, DOMException, Gistlet}} = frame.contentWindow;
      Gistlet.configure({{requireActivation: false}});
      const summarizer = await Summarizer.create({{preference: "speed"}});
      summarizer.summarize(text).catch(() => {{}});
      Summarizer.create().catch(() => {{}});
      frame.remove();
      const describe = (error) => `${{error.name}} ${{error instanceof DOMException}}`;
      const attempt = (action) => new Promise((resolve) => {{
        try {{ action().then(() => resolve("ok"), (error) => resolve(`rejects ${{describe(error)}}`)); }}
        catch (error) {{ resolve(`throws ${{describe(error)}}`); }}
      }});
      return Promise.all([
        () => Summarizer.create({{type: "wrong"}}),
        () => Summarizer.create({{outputLanguage: "en-abc-invalid"}}),
        () => Summarizer.availability(),
        ...calls(summarizer, text),
      ].map(attempt));"""
    with page.expect_worker():
        results = run(host.open(page), script, src="/blank", allow="")
    inactive = "InvalidStateError true"
    assert results == ["rejects TypeError false", *[f"rejects {inactive}"] * 4, f"throws {inactive}"]
    wait_until(page, lambda: not page.workers)
    assert errors == []
