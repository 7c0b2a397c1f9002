"""Playwright's `page` in the Chromium on PATH, and loopback hosts for it."""

import shutil
from contextlib import ExitStack

import pytest
from web_host import WebHost

# The address bar's pop-ups cost each new context more than a second. This list replaces Playwright's own,
# so it repeats the features of that one which reach for the network or disturb automation.
UNUSED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,PreloadTopChromeWebUI,"
    "AimEnabled,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch,"
    "DestroyProfileOnBrowserClose,HttpsUpgrades,LensOverlay,PaintHolding,ThirdPartyStoragePartitioning"
)
CHROMIUM_FLAGS = [
    f"--disable-features={UNUSED_FEATURES}",
    # Gives a software WebGPU adapter, also on a machine that has a GPU.
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    # Makes measureUserAgentSpecificMemory() collect garbage and answer at once.
    "--enable-blink-features=ForceEagerMeasureMemory",
]


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    installed = shutil.which("chromium")
    which = {"executable_path": installed} if installed else {"channel": "chromium"}
    return {**browser_type_launch_args, **which, "args": CHROMIUM_FLAGS}


@pytest.fixture
def start_host():
    """Takes WebHost's arguments. The hosts end with the test."""
    with ExitStack() as stack:
        yield lambda *args, **kwargs: stack.enter_context(WebHost(*args, **kwargs))


@pytest.fixture
def host(start_host, tiny_bundle):
    """The tiny bundle with no special headers. `host.open(page)` gives a first visit."""
    return start_host(tiny_bundle)


@pytest.fixture(scope="session")
def shared_host(tiny_bundle):
    with WebHost(tiny_bundle) as host:
        yield host


@pytest.fixture(scope="module")
def warm_page(browser, shared_host):
    """One page for a whole module, with the tiny model loaded, which saves each test a few seconds."""
    with browser.new_context() as context:
        page = shared_host.open(context.new_page())
        page.evaluate("Summarizer.create().then(() => {})")
        yield page
