from functools import partial

import pytest
from page_script import run


@pytest.fixture(scope="session")
def js(browser, shared_host):
    """Runs a script in one page, shared by these tests, that has the tiny model loaded."""
    with browser.new_context() as context:
        page = shared_host.open(context.new_page())
        run(page, "Gistlet.configure({idleTimeout: Infinity}); await Summarizer.create()")
        run_here = partial(run, page)
        run_here.page = page
        yield run_here
