"""The neural stage. Tests marked `network` download the real model."""

import re
import time
from functools import partial
from itertools import count

import numpy as np
import psutil
import pytest

from foreword.engine import pipeline
from foreword.neural import store
from foreword.neural.network import WINDOW
from foreword.neural.sizes import SMALL
from foreword.neural.worker import as_written, open_predictor
from foreword.stages.neural.stage import NeuralStage
from tests.editors.support import BAKING
from tests.support.building import FIXTURES, run
from tests.support.client import Client
from tests.support.fake_network import FATAL, open_fake_predictor
from tests.support.writing import eventually

# Three words back, the tables see only `to feed the`.
STORY = "Our tortoise is ill, and we are away. So we have asked a neighbour to feed the "
# Total variation. Feeding tokens in other groupings rounds int8 activations differently.
TOLERANCE = 0.1


def distance(one, other):
    return np.abs(one - other).sum() / 2


@pytest.mark.parametrize("state", ["not installed", "damaged"])
def test_without_a_whole_model_the_tables_carry_on(writer_with, tmp_path, monkeypatch, state):
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    if state == "damaged":
        (folder := store.home() / SMALL.folders[0]).mkdir(parents=True)
        for name in (store.GRAPH, store.EMBEDDINGS, store.TOKENIZER, store.CONFIG):
            (folder / name).write_text("whole")
        store.write_manifest(folder)
        (folder / store.GRAPH).write_text("whale")
    writer = writer_with(neural=True)
    assert writer.words("Thank ")[0] == "you"
    (warning,) = writer.warnings
    assert state in warning
    assert "foreword neural install" in warning


class TestWithAFakeNetwork:
    @pytest.fixture(autouse=True)
    def _fake(self, monkeypatch):
        stage = partial(NeuralStage, open_predictor=open_fake_predictor)
        monkeypatch.setattr(pipeline, "NeuralStage", stage)

    def test_its_guess_is_mixed_in_and_filtered(self, writer_with):
        assert writer_with(neural=True).words("We saw the ")[0] == "zebra"
        assert writer_with(neural=True).words("We saw the ze")[0] == "zebra"
        assert "zebra" not in writer_with(neural=True, blocked_words=("zebra",)).words("See the ")

    def test_it_carries_a_phrase_on(self, writer_with):
        assert writer_with(neural=True).ghost("We saw the ") == "zebra crossing"

    @pytest.mark.parametrize(("short_completions", "least"), [(False, 0.55), (True, 0.4)])
    def test_ghost_text_must_be_likelier_unless_every_key_counts(
        self, writer_with, short_completions, least
    ):
        text = "We would like to thank everyone who has contributed to the development of it"

        def ghosts(**settings):  # the network's answers are never received
            writer = writer_with(learn=False, short_completions=short_completions, **settings)
            for end in range(len(text)):
                with writer.at(text[:end]) as location:
                    yield writer.engine.ghost(*location).text

        assert list(ghosts(neural=True)) == list(ghosts(ghost_confidence=least))

    def test_an_answer_says_whether_a_better_one_is_pending(self, writer_with):
        writer = writer_with(neural=True)
        engine = writer.engine
        with writer.at("We saw the ") as (document, at):
            early = engine.complete(document, at)
            assert early.is_pending
            assert early.suggestions[0].text != "zebra"
            with writer.at("```\n") as silent:
                assert not engine.complete(*silent).is_pending
            late = engine.wait_until_final(lambda: engine.complete(document, at))
            assert (late.suggestions[0].text, late.is_pending) == ("zebra", False)

    def test_a_late_answer_has_the_tables_calibration(self, writer_with):
        text = "We would like to thank everyone who has contributed to the development of it"
        neural, tables = (
            writer_with(neural=is_on, learn=False, ghost_confidence=0.4) for is_on in (True, False)
        )
        for end in range(len(text)):
            with neural.at(text[:end]) as location:  # the network's answers are never received
                assert neural.engine.ghost(*location).text == tables.ghost(text[:end])

    def test_what_follows_a_likely_word_is_known_before_its_space(self, writer_with):
        writer = writer_with(neural=True)
        engine = writer.engine
        with writer.at("We saw the ze") as (document, at):
            engine.wait_until_final(lambda: engine.complete(document, at))
            engine.host.run_next()  # to the one step that prefetches
            engine.edit(document, at, at, "bra ")
            at_once = engine.complete(document, document.end)
            assert (at_once.suggestions[0].text, at_once.is_pending) == ("crossing", False)

    def test_a_drafted_phrase_is_checked_in_one_step(self, writer_with, tmp_path, monkeypatch):
        monkeypatch.setenv("FAKE_NETWORK_LOG", str(log := tmp_path / "steps"))
        writer = writer_with(neural=True)
        writer.ghost("Feed the zebra crossing now.\n\n" * 3 + "Feed the ")
        assert log.read_text().startswith("Ġthe Ġzebra Ġcrossing")

    def test_it_reads_up_to_the_cursor_before_the_first_key(self, writer_with):
        writer = writer_with(neural=True, learn=False)
        with writer.at("We saw the ‸\n\nMore.") as (document, at):
            writer.engine.host.drain()
            writer.engine.warm_up(document, at)
            writer.engine.host.run_next()
            assert writer.engine.complete(document, at).suggestions[0].text == "zebra"

    def test_it_reads_again_after_a_jump_back(self, writer_with, tmp_path, monkeypatch):
        monkeypatch.setenv("FAKE_NETWORK_LOG", str(log := tmp_path / "steps"))
        writer = writer_with(neural=True, learn=False)
        engine = writer.engine
        engine.host.drain()
        for word, times in (
            ("crossing", 50),
            ("zebra", 50),
            ("crossing", 50),
            ("the", 1),
            ("crossing", 50),
        ):
            log.write_text("")
            with writer.at(f"We saw a {word}. " * times + "We saw a ") as location:
                engine.warm_up(*location)
                eventually(log.read_text, seconds=5)
                for _ in range(10):  # until it has read all that it wants to
                    time.sleep(0.05)
                    engine.host.drain()

    def test_a_worker_that_dies_leaves_the_tables(self, writer_with):
        writer = writer_with(neural=True)
        assert writer.words(f"{FATAL}. Thank ")[0] == "you"
        assert writer.warnings == ["The neural model stopped. Restart Foreword to resume it."]


@pytest.mark.network
class TestWithTheRealModel:
    @pytest.fixture(autouse=True)
    def _only_the_small_one(self, small_network, tmp_path_factory, monkeypatch):
        monkeypatch.setenv("HF_HOME", str(tmp_path_factory.mktemp("hf")))
        store.home().mkdir()
        (store.home() / small_network.name).symlink_to(small_network)

    def test_it_sees_further_back_than_the_tables(self, writer_with):
        assert writer_with(neural=True, learn=False).words(STORY)[0] == "tortoise"
        assert "tortoise" not in writer_with(learn=False).words(STORY)
        assert run("foreword", "predict", STORY, "--neural", "-n", 1).stdout == "tortoise\n"

    def test_it_tells_words_with_one_first_token_apart(self, writer_with):
        writer = writer_with(neural=True, learn=False)
        for word in ("Zanzibar", "Zurich", "Zagreb", "Zambia"):
            assert writer.words(f"We love {word}. We fly there today, and land in Z")[0] == word

    def test_it_goes_through_the_same_mixing_and_filters(self, writer_with):
        writer = writer_with(neural=True, blocked_words=("tortoise",))
        assert "tortoise" not in writer.words(STORY)
        assert writer.words("The Zorblax cluster is up. We like the Zor")[0] == "Zorblax"
        assert "fuck" not in writer.words("What the fuck. What the fuck. What the ")
        assert writer.words(f"```\n{STORY}") == []

    def test_it_is_sure_enough_for_ghost_text_where_the_tables_are_not(self, writer_with):
        assert writer_with(neural=True).ghost(BAKING).startswith("oven")
        assert writer_with().ghost(BAKING) == ""

    def test_after_edits_and_jumps_it_matches_a_fresh_run(self):
        text = as_written((FIXTURES / "garden.txt").read_text())
        used, fresh = open_predictor("small"), open_predictor("small").network
        for prose in (
            *(text[:600], text[:640], text[:300] + " tall " + text[300:640], text[:100], ""),
            *("é" * 3000, text * 6, text * 6 + "We sow", STORY),
        ):
            while not (edited := used.predict([prose])):
                pass
            _, tokens = used.window(prose)
            assert len(tokens) <= WINDOW
            fresh.predict([[1]])
            assert distance(edited[0], fresh.predict([tokens])[0]) < TOLERANCE

    @pytest.mark.parametrize("start", ["", "Thank you for the"])
    def test_texts_that_share_a_step_do_not_see_each_other(self, start):
        texts = [start + end for end in (" tortoise,", "", " tortoise", " New York", " New Year")]
        predictor = open_predictor("small")
        for text, together in zip(texts, predictor.predict(texts), strict=True):
            assert distance(together, predictor.predict([text])[0]) < TOLERANCE

    def test_an_interrupted_step_leaves_the_cache_sound(self):
        predictor = open_predictor("small")
        (before,) = predictor.predict(["Thank you for the"])
        predictor.network.interrupt()
        with pytest.raises(InterruptedError):
            predictor.predict(["Thank goodness it is"])
        predictor.network.interrupt(False)
        assert distance(before, predictor.predict(["Thank you for the"])[0]) < TOLERANCE

    def test_a_full_window_slides_with_no_gap_and_keeps_its_sense(self):
        text = as_written(
            (FIXTURES / "allotment.md").read_text()
            + (FIXTURES / "letter.txt").read_text()
            + (FIXTURES / "garden.txt").read_text()
        )
        used, fresh, distances = open_predictor("small"), open_predictor("small").network, []
        for end in [space.start() for space in re.finditer(" ", text)][::8]:
            (guess,) = used.predict([text[:end]])  # with a gap, there would be none
            start, tokens = used.window(text[:end])
            if start:
                distances.append(distance(guess, fresh.predict([tokens])[0]))
        assert len(distances) > 10
        assert np.mean(distances) < TOLERANCE

    def test_a_client_that_listens_is_told_of_a_better_answer(self):
        with Client() as client:
            client.start(
                {"neural": True, "neuralDeadlineMs": 0}, experimental={"foreword/better": True}
            )
            client.wait_until_idle()
            client.open("")
            client.insert(BAKING, 0, 0)
            assert client.items(0, len(BAKING), method="inlineCompletion") == []
            eventually(lambda: client.wait_until_idle() or client.params_of("foreword/better"))
            (ghost,) = client.items(0, len(BAKING), method="inlineCompletion")
            assert ghost["insertText"].startswith("oven")

    def test_a_client_that_cannot_ask_again_is_given_late_ghost_text(self):
        with Client() as client:
            capability = {"foreword/waitsForGhostText": True}
            client.start({"neural": True, "neuralDeadlineMs": 0}, experimental=capability)
            client.wait_until_idle()
            days = count(1)

            def first_answer():  # a busy machine may miss even the longer deadline
                client.open("")
                client.insert(text := f"{next(days)}. {BAKING}", 0, 0)
                return client.items(0, len(text), method="inlineCompletion")

            eventually(lambda: any(g["insertText"].startswith("oven") for g in first_answer()))

    def test_the_deadline_and_resting(self):
        with Client() as client:
            client.start({"neural": True, "neuralDeadlineMs": 0, "learn": False})
            client.open("Thank ")
            assert client.labels(0, 6)
            client.wait_until_idle()
            client.change({"text": STORY})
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
            eventually(lambda: client.wait_until_idle() or "list" in client.replies)
            assert client.replies["list"]["items"][0]["label"].startswith("par")

            time.sleep(1)  # in which it finishes prefetching
            server = psutil.Process(client.process.pid)
            processes = [server, *server.children()]
            used = [sum(process.cpu_times()[:2]) for process in processes]
            time.sleep(1)
            assert [sum(p.cpu_times()[:2]) for p in processes] == pytest.approx(used, abs=0.03)
            assert not any(process.net_connections("inet") for process in processes)
