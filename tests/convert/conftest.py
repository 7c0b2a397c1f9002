import pytest


@pytest.fixture(autouse=True)
def private_cache(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("GISTLET_CACHE", str(tmp_path_factory.mktemp("cache")))
