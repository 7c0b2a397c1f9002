"""Someone else's Pyodide page installs the bundle's wheel and summarizes from Python."""

import io
import zipfile
from importlib.metadata import distribution

from gistlet.native.wheel import wheel_name
from visitor import run
from web_host import CORS

PROGRAM = """
import micropip
await micropip.install(bundle + wheel)
from gistlet import Summarizer
from gistlet.errors import OperationError

try:
    await Summarizer.create(model=bundle + "elsewhere")
except OperationError as error:
    complaint = str(error)
summarizer = await Summarizer.create(type="tldr", model=bundle)
f"{complaint}|{await summarizer.summarize(text)}"
"""


def micropip_archive():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in (*distribution("micropip").files, *distribution("packaging").files):
            if file.suffix != ".pyc":
                archive.write(file.locate(), str(file))
    return buffer.getvalue()


def test_micropip_installs_the_wheel_and_python_uses_the_bundle(page, start_host, tiny_bundle, pytestconfig):
    cdn = start_host(tiny_bundle, CORS, prefix="/gistlet")
    policy = f"default-src 'self' {cdn.url}; script-src 'self' {cdn.url} 'wasm-unsafe-eval'"
    site = start_host(pytestconfig.rootpath / "node_modules/pyodide", {"Content-Security-Policy": policy})
    site.pages["/blank"] = "<!doctype html><title>A notebook</title>"
    site.faults["micropip.zip"] = lambda handler: handler.reply(micropip_archive())
    result = run(
        site.open(page),
        """const pyodide = await (await import("/pyodide.mjs")).loadPyodide();
        pyodide.unpackArchive(await (await fetch("/micropip.zip")).arrayBuffer(), "zip");
        return pyodide.runPythonAsync(program, {globals: pyodide.toPy({bundle, wheel, text})});""",
        program=PROGRAM,
        bundle=f"{cdn.url}/gistlet/",
        wheel=wheel_name(),
    )
    complaint, summary = result.split("|")
    assert "elsewhere/runtime.js" in complaint
    assert "bridge" in summary
    assert cdn.fetched("weights-wasm")
