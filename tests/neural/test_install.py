"""Installing, listing and removing networks. Those marked `network` download the small one."""

import json
import shutil
import subprocess
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from foreword.errors import ForewordError
from foreword.neural import sizes, store
from foreword.neural.install.quantise import quantise
from foreword.neural.sizes import LARGE, MEDIUM, SMALL
from tests.editors.support import BAKING
from tests.support.building import error_message, run
from tests.support.fake_hub import fake_hub


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    store.home().mkdir(parents=True)
    return store.home()


def neural(*arguments):
    return run("foreword", "neural", *arguments)


def installed():
    return [
        size["name"] for size in json.loads(neural("list", "--json").stdout) if size["installed"]
    ]


@pytest.mark.parametrize(
    ("memory_gb", "cores", "size"), [(4, 8, SMALL), (32, 1, SMALL), (8, 8, MEDIUM), (16, 8, LARGE)]
)
def test_the_size_recommended_fits_the_machine(monkeypatch, memory_gb, cores, size):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(total=memory_gb * 1e9))
    monkeypatch.setattr(sizes, "usable_cores", lambda: cores)
    monkeypatch.setattr(sizes, "lacks_avx2", lambda: False)
    assert sizes.recommended() == size


@pytest.mark.parametrize(
    ("machine", "found", "is_recommended"),
    [
        ("x86_64", {"found": ["AVX", "AVX2"]}, True),
        ("AMD64", {"found": ["X86_V3"]}, True),
        ("arm64", {"found": ["ASIMDHP"]}, True),
        ("x86_64", {"found": ["AVX"]}, False),
        ("AMD64", {"baseline": ["X86_V2"], "not found": ["X86_V3"]}, False),
    ],
)
def test_none_is_recommended_without_avx2(monkeypatch, machine, found, is_recommended):
    monkeypatch.setattr("platform.machine", lambda: machine)
    monkeypatch.setattr("numpy.show_config", lambda mode: {"SIMD Extensions": found})
    assert bool(sizes.recommended()) == is_recommended


def test_the_setting_chooses_among_those_installed(home, monkeypatch):
    monkeypatch.setattr(store, "require", lambda extra: None)
    for name in ("smollm2-135m-v1", "smollm2-360m-v2"):
        (home / name).mkdir()
        for file in (store.GRAPH, store.EMBEDDINGS, store.TOKENIZER, store.CONFIG):
            (home / name / file).write_text("whole")
        store.write_manifest(home / name)
    assert store.checked_folder("auto").name == "smollm2-360m-v2"
    assert store.checked_folder("small").name == "smollm2-135m-v1"
    with pytest.raises(ForewordError, match="install --size large"):
        store.checked_folder("large")


@pytest.mark.parametrize(("bits", "error"), [(8, 0.01), (4, 0.09)])
def test_quantised_weights_are_near_the_real_ones(bits, error):
    matrix = np.random.default_rng(0).normal(size=(200, 128)).astype(np.float32)
    matrix[0] = 0
    codes, scales = quantise(matrix, bits)
    if bits == 4:  # the lower half of a byte comes first
        codes = np.stack([codes % 16, codes // 16], axis=-1).reshape(*scales.shape, -1)
    restored = (codes.astype(float) - 2 ** (bits - 1)) * scales[..., None]
    assert np.std(restored.reshape(matrix.shape) - matrix) < error


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    from foreword.neural.install.download import download

    download(SMALL, folder := tmp_path_factory.mktemp("source"), lambda share: None)
    return folder


@pytest.mark.network
class TestTheCommands:
    def test_a_download_is_prepared_leaves_no_second_copy_and_can_be_removed(self, home):
        result = neural("install", "--porcelain")
        assert "is recommended" in result.stderr
        percents = [json.loads(line)["percent"] for line in result.stdout.splitlines()]
        assert (percents, percents[-1]) == (sorted(percents), 100)
        assert installed() == ["small"]
        on_disk = sum(file.stat().st_size for file in home.parent.rglob("*"))
        assert on_disk / 1e6 == pytest.approx(SMALL.disk_mb, rel=0.05)
        assert neural("remove", "--size", "small").returncode == 0
        assert installed() == []
        assert "not installed" in error_message(neural("remove", "--size", "small"))

    def test_two_cannot_run_at_once_and_a_killed_one_leaves_nothing(self, source, home):
        command = ["foreword", "neural", "install", source, "--porcelain"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as first:
            assert b"Preparing" in first.stdout.readline()
            psutil.Process(first.pid).suspend()
            assert "Another install" in error_message(neural("install", source))
            first.kill()
        assert installed() == []
        assert neural("install", source).returncode == 0
        assert [path.name for path in home.iterdir() if path.is_dir()] == [SMALL.folders[0]]

    def test_a_wrong_folder_is_explained(self, source, tmp_path):
        assert "holds the small" in error_message(neural("install", source, "--size", "large"))
        (cut := tmp_path / "cut").mkdir()
        assert "lacks" in error_message(neural("install", cut))
        for name in (store.CONFIG, store.TOKENIZER):
            shutil.copy(source / name, cut)
        (cut / "model.safetensors").write_bytes(b"\x10" * 99)
        assert "whole copy" in error_message(neural("install", cut))
        assert installed() == []

    def test_a_refused_download_gives_its_cause_in_one_line(self, monkeypatch):
        with fake_hub() as hub:
            hub.files.clear()
            monkeypatch.setenv("HF_ENDPOINT", hub.address)
            message = error_message(neural("install", "--size", "small"))
        assert "403 Forbidden" in message
        assert "folder" in message

    def test_a_library_that_does_not_fit_is_not_called_a_bad_connection(self, monkeypatch, home):
        from foreword.neural.install.download import download

        monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda repository, name: None)
        with pytest.raises(ForewordError, match="pip install -U huggingface-hub"):
            download(SMALL, home, lambda share: None)

    def test_a_network_in_the_first_format_still_runs(self, source, home, writer_with):
        import onnx

        neural("install", source)
        folder = (home / SMALL.folders[0]).rename(home / "smollm2-135m-v1")
        model = onnx.load(folder / store.GRAPH)
        del model.graph.input[3:6]  # places, mask and wanted
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.array([-1]), "wanted"))
        for node in model.graph.node:
            if node.op_type == "GroupQueryAttention":
                del node.input[-2:]
        onnx.save(model, folder / store.GRAPH)
        (folder / store.WEIGHTS).unlink()
        store.write_manifest(folder)
        assert writer_with(neural=True).ghost(BAKING).startswith("oven")
