"""The server inside the VS Code package, which `npm run package` has made."""

import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.client import Client
from tests.writing import write

pytestmark = pytest.mark.package

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def package():
    (path,) = (ROOT / "dist").glob("foreword-*.vsix")
    return path


@pytest.fixture(scope="module")
def server(package, tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    with zipfile.ZipFile(package) as archive:
        archive.extractall(folder)
    (program,) = (folder / "extension" / "server").glob("foreword*")
    program.chmod(0o755)
    return program


def test_it_indexes_a_folder_and_offers_a_learned_word_and_a_mended_one(server, tmp_path):
    write(tmp_path / ".gitignore", "ignored.md\n")
    write(tmp_path / "ignored.md", "We moved the Zorbquux cluster on Monday.\n")
    write(tmp_path / "note.md", "The café has moved the Zorblax cluster on Monday.\n", "cp1252")
    with Client([server, "serve"]) as client:
        client.start(folders=[tmp_path])
        client.open("Ask Zorb\n\nIt is nesessary")
        client.settle()
        words = client.labels(0, 8)
        assert "Zorblax" in words
        assert "Zorbquux" not in words
        assert client.labels(2, 15)[0] == "necessary"
        assert client.messages == []


@pytest.mark.skipif(sys.platform != "linux", reason="it is about Linux")
def test_it_is_small_and_needs_no_recent_c_library(package, server):
    assert package.stat().st_size < 90 * 2**20
    libraries = [server, *server.parent.rglob("*.so"), *server.parent.rglob("*.so.*")]
    symbols = subprocess.check_output(["objdump", "--dynamic-syms", *libraries], text=True)
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", symbols))) <= 28
