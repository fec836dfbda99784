import os
import sys
from pathlib import Path

import pytest

from foreword.engine import Engine
from foreword.settings import Settings
from tests.writing import Writer

os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
# The neural model stays where it is, although each test has a cache folder of its own.
os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def tables_only():
    with Engine(Settings(learn=False)) as engine:
        yield Writer(engine)


@pytest.fixture
def writer_with():
    """Makes Writers from workspace folders and settings, and stops them afterwards."""
    writers = []

    def make(*folders, **settings):
        writers.append(Writer.start(folders, Settings(**settings)))
        return writers[-1]

    yield make
    for writer in writers:
        writer.engine.stop()
