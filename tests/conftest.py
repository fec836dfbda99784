import os
import sysconfig
from pathlib import Path

import pytest

from foreword.engine.engine import Engine
from foreword.model.model_file import BUNDLED_MODEL, open_model
from foreword.model.vocabulary import Vocabulary
from foreword.neural import store
from foreword.neural.sizes import SMALL
from foreword.settings import Settings
from tests.support.building import run
from tests.support.writing import Writer

os.environ["PATH"] = f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}"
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


@pytest.fixture(scope="session")
def vocabulary():
    return Vocabulary(open_model(BUNDLED_MODEL).lexicon())


@pytest.fixture(scope="module")
def learning(tmp_path_factory):
    """Provide a Writer that learns from open documents alone, and lists 50 words."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        engine = Engine(Settings(max_suggestions=50))
    with engine:
        yield Writer(engine)


@pytest.fixture
def writer_with():
    """Provide a function that makes Writers from workspace folders and settings."""
    writers = []

    def make(*folders, **settings):
        writers.append(Writer.start(folders, Settings(**settings)))
        return writers[-1]

    yield make
    for writer in writers:
        writer.engine.stop()


@pytest.fixture(scope="session")
def small_network(tmp_path_factory):
    """Return the folder of the real small network, downloading it if need be."""
    from filelock import FileLock

    with FileLock(tmp_path_factory.getbasetemp().parent / "network.lock"):  # among pytest's workers
        if not (store.home() / SMALL.folders[0]).exists():
            result = run("foreword", "neural", "install", "--size", "small")
            assert result.returncode == 0, result.stderr
    return store.checked_folder("small")
