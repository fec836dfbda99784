"""The server inside the VS Code package, which `npm run package` has made."""

import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from foreword.learning.cache_folder import cache_folder, rules_version
from tests.support.building import error_message, run
from tests.support.client import Client
from tests.support.fake_hub import fake_hub, socks_proxy, users_environment
from tests.support.writing import write

pytestmark = pytest.mark.package

ROOT = Path(__file__).parents[2]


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


def test_it_indexes_a_folder_and_offers_a_learned_word_and_a_correction(server, tmp_path):
    write(tmp_path / ".gitignore", "ignored.md\n")
    write(tmp_path / "ignored.md", "We moved the Zorbquux cluster on Monday.\n")
    write(tmp_path / "note.md", "The café has moved the Zorblax cluster on Monday.\n", "cp1252")
    with Client([server, "serve"]) as client:
        client.start(folders=[tmp_path])
        client.open("Ask Zorb\n\nIt is nesessary")
        client.wait_until_idle()
        words = client.labels(0, 8)
        assert "Zorblax" in words
        assert "Zorbquux" not in words
        assert client.labels(2, 15)[0] == "necessary"
        assert client.messages == []
    assert (cache_folder() / f"rules-{rules_version()}").exists()


@pytest.fixture
def hub():
    with fake_hub() as hub:
        yield hub


@pytest.fixture
def install(server, hub, tmp_path):
    def install(**variables):
        environment = users_environment(hub, tmp_path) | variables
        return run(server, "neural", "install", "--size", "small", env=environment)

    return install


def test_it_downloads_from_a_hub_that_offers_xet_and_sends_no_token(install, hub, tmp_path):
    result = install()
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "foreword" / "smollm2-135m-v2" / "graph.onnx").exists()
    assert {name for _, name, _ in hub.requests} == hub.files.keys()
    assert not any("Authorization" in headers for *_, headers in hub.requests)


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_it_downloads_through_a_socks_proxy(install, hub, scheme):
    with socks_proxy(hub) as proxy:
        result = install(ALL_PROXY=f"{scheme}://127.0.0.1:{proxy.server_address[1]}")
    assert result.returncode == 0, result.stderr
    assert proxy.connections == len(hub.requests)


def test_files_that_arrived_before_a_failure_are_not_fetched_again(install, hub, tmp_path):
    hub.refused.add("model.safetensors")
    assert "403" in error_message(install())
    hub.refused.clear()
    assert install().returncode == 0
    assert sorted(name for method, name, _ in hub.requests if method == "GET") == sorted(hub.files)
    assert not list(tmp_path.rglob("*.safetensors"))


@pytest.mark.skipif(sys.platform != "linux", reason="it is about Linux")
def test_it_is_small_and_needs_no_recent_c_library(package, server):
    assert package.stat().st_size < 90 * 2**20
    libraries = [server, *server.parent.rglob("*.so"), *server.parent.rglob("*.so.*")]
    symbols = subprocess.check_output(["objdump", "--dynamic-syms", *libraries], text=True)
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", symbols))) <= 28
