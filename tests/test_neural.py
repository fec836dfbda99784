"""The neural stage. Tests marked `network` download the real model."""

import json
import shutil
import subprocess
import time
from functools import partial

import numpy as np
import psutil
import pytest

from foreword import pipeline
from foreword.neural import store
from foreword.neural.network import WINDOW
from foreword.neural.reader import open_reader
from foreword.neural.stage import NeuralStage
from tests.building import FIXTURES, run, the_message
from tests.client import Client
from tests.fake_network import FATAL, open_fake_reader
from tests.writing import eventually

# Three words back, the tables see only `to feed the`.
STORY = "Our tortoise is ill, and we are away. So we have asked a neighbour to feed the "
# Total variation. Feeding tokens in other groupings rounds int8 activations differently.
TOLERANCE = 0.05


@pytest.fixture(scope="session")
def installed():
    result = run("foreword", "neural", "install", "--porcelain")
    assert result.returncode == 0, result.stderr
    percents = [json.loads(line)["percent"] for line in result.stdout.splitlines()]
    assert percents == sorted(percents)
    assert percents[-1] == 100
    return store.network_folder()


@pytest.mark.parametrize("state", ["not installed", "damaged"])
def test_without_a_whole_model_the_tables_carry_on(writer_with, tmp_path, monkeypatch, state):
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    if state == "damaged":
        store.network_folder().mkdir(parents=True)
        for name in (store.GRAPH, store.EMBEDDINGS, store.TOKENIZER, store.CONFIG):
            (store.network_folder() / name).write_text("whole")
        store.seal(store.network_folder())
        (store.network_folder() / store.GRAPH).write_text("whale")
    writer = writer_with(neural=True)
    assert writer.words("Thank ")[0] == "you"
    (warning,) = writer.warnings
    assert state in warning
    assert "foreword neural install" in warning


class TestWithAFakeNetwork:
    @pytest.fixture(autouse=True)
    def _fake(self, monkeypatch):
        stage = partial(NeuralStage, open_reader=open_fake_reader)
        monkeypatch.setattr(pipeline, "NeuralStage", stage)

    def test_its_guess_is_mixed_in_and_filtered(self, writer_with):
        assert writer_with(neural=True).words("We saw the ")[0] == "zebra"
        assert writer_with(neural=True).words("We saw the ze")[0] == "zebra"
        assert "zebra" not in writer_with(neural=True, blocked_words=("zebra",)).words("See the ")

    def test_it_carries_a_phrase_on(self, writer_with):
        assert writer_with(neural=True).ghost("We saw the ") == "zebra crossing"

    def test_an_answer_says_whether_a_better_one_is_pending(self, writer_with):
        writer = writer_with(neural=True)
        engine = writer.engine
        with writer.at("We saw the ") as (document, at):
            early = engine.complete(document, at)
            assert early.is_pending
            assert early.suggestions[0].text != "zebra"
            with writer.at("```\n") as silent:
                assert not engine.complete(*silent).is_pending
            late = engine.patiently(lambda: engine.complete(document, at))
            assert (late.suggestions[0].text, late.is_pending) == ("zebra", False)

    def test_a_late_answer_has_the_tables_calibration(self, writer_with):
        text = "We would like to thank everyone who has contributed to the development of it"
        neural, tables = writer_with(neural=True, learn=False), writer_with(learn=False)
        for end in range(len(text)):
            with neural.at(text[:end]) as place:  # its guesses are never attended to
                assert neural.engine.ghost(*place).text == tables.ghost(text[:end])

    def test_a_worker_that_dies_leaves_the_tables(self, writer_with):
        writer = writer_with(neural=True)
        assert writer.words(f"{FATAL}. Thank ")[0] == "you"
        assert writer.warnings == ["The neural model stopped. Restart Foreword to resume it."]


@pytest.mark.network
class TestWithTheRealModel:
    @pytest.fixture(autouse=True)
    def _installed(self, installed):
        pass

    def test_it_sees_further_back_than_the_tables(self, writer_with):
        assert writer_with(neural=True, learn=False).words(STORY)[0] == "tortoise"
        assert "tortoise" not in writer_with(learn=False).words(STORY)
        assert run("foreword", "predict", STORY, "--neural", "-n", 1).stdout == "tortoise\n"

    def test_it_goes_through_the_same_mixing_and_filters(self, writer_with):
        writer = writer_with(neural=True, blocked_words=("tortoise",))
        assert "tortoise" not in writer.words(STORY)
        assert writer.words("The Zorblax cluster is up. We like the Zor")[0] == "Zorblax"
        assert "fuck" not in writer.words("What the fuck. What the fuck. What the ")
        assert writer.words(f"```\n{STORY}") == []

    def test_its_confidence_lengthens_phrases(self, writer_with):
        text = "We hold these truths to be self-evident, that all men "
        assert writer_with(neural=True).ghost(text).startswith("are created equal")
        assert "created" not in writer_with().ghost(text)

    def test_after_edits_and_slides_it_matches_a_fresh_run(self):
        text = (FIXTURES / "garden.txt").read_text()
        used, fresh = open_reader(), open_reader().network
        for prose in (
            *(text[:600], text[:640], text[:300] + " tall " + text[300:640], text[:100], ""),
            *(text * 3, text * 6, text * 6 + "We sow", STORY),
        ):
            tokens = used.window(prose)
            assert len(tokens) <= WINDOW
            while (edited := used.network.advance(tokens, 48)) is None:
                pass
            fresh.advance([1])
            assert np.abs(edited - fresh.advance(tokens)).sum() / 2 < TOLERANCE

    def test_the_deadline_and_resting(self):
        with Client() as client:
            client.start({"neural": True, "neuralDeadlineMs": 0, "learn": False})
            client.open(STORY)
            assert client.labels(0, len(STORY))
            client.settle()
            assert "tortoise" not in client.labels(0, len(STORY))
            eventually(lambda: client.labels(0, len(STORY))[0] == "tortoise")
            settings = {"foreword": {"neuralDeadlineMs": 30000}}
            client.notify("workspace/didChangeConfiguration", settings=settings)
            client.open(STORY.replace("tortoise", "rabbit"))
            assert client.labels(0, len(STORY))[0] == "rabbit"

            # A request for ghost text at the same place must not cut the list's wait short.
            client.open(story := STORY.replace("tortoise", "parrot"))
            where = {"line": 0, "character": len(story)}
            params = {"textDocument": {"uri": "untitled:a"}, "position": where}
            client.send(id="list", method="textDocument/completion", params=params)
            client.items(0, len(story), method="inlineCompletion")
            eventually(lambda: client.settle() or "list" in client.replies)
            assert client.replies["list"]["items"][0]["label"].startswith("par")

            server = psutil.Process(client.process.pid)
            processes = [server, *server.children()]
            used = [sum(process.cpu_times()[:2]) for process in processes]
            time.sleep(1)
            assert [sum(p.cpu_times()[:2]) for p in processes] == pytest.approx(used, abs=0.03)
            assert not any(process.net_connections("inet") for process in processes)

    def test_an_interrupted_or_bad_install_leaves_nothing_usable(self, tmp_path, monkeypatch):
        from huggingface_hub import try_to_load_from_cache

        from foreword.neural.install import REPOSITORY

        source = try_to_load_from_cache(REPOSITORY, "config.json").removesuffix("config.json")
        monkeypatch.setenv("HF_HOME", str(tmp_path))
        command = ["foreword", "neural", "install", source, "--porcelain"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as install:
            assert b"Preparing" in install.stdout.readline()
            install.kill()
        (cut := tmp_path / "cut").mkdir()
        assert "lacks" in the_message(run("foreword", "neural", "install", cut))
        for name in (store.CONFIG, store.TOKENIZER):
            shutil.copy(f"{source}/{name}", cut)
        (cut / "model.safetensors").write_bytes(b"\x10" * 99)
        assert "whole copy" in the_message(run("foreword", "neural", "install", cut))
        assert not store.network_folder().exists()
