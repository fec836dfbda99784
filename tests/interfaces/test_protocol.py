"""The server over stdio."""

import json
import shutil
import struct
import sys
from pathlib import Path

import pytest

from foreword.model.model_file import BUNDLED_MODEL
from foreword.text.document import LONGEST_DOCUMENT
from tests.support.building import FIXTURES, build_from, run
from tests.support.client import Client
from tests.support.writing import eventually, posix_only, write


@pytest.fixture
def client():
    with Client(("foreword", "serve", "--stdio")) as client:
        yield client


@pytest.mark.parametrize(("encoding", "start"), [("utf-16", 3), ("utf-8", 5), ("utf-32", 2)])
def test_items_and_offsets(client, encoding, start):
    capabilities = client.start(general={"positionEncodings": [encoding]})
    assert capabilities["completionProvider"]["triggerCharacters"] == [" ", "'", "’", "-"]
    assert "inlineCompletionProvider" in capabilities
    client.open("😀 t")
    client.insert("h", 0, start + 1)
    position = {"line": 0, "character": start + 2}
    reply = client.request(
        "textDocument/completion", textDocument={"uri": "untitled:a"}, position=position
    )
    assert reply["isIncomplete"]
    assert [item["sortText"] for item in reply["items"]] == ["00", "01", "02", "03", "04"]
    for item in reply["items"]:
        assert item["filterText"] == item["textEdit"]["newText"]
        assert item["textEdit"]["range"] == {
            "start": {"line": 0, "character": start},
            "end": position,
        }


def test_every_editors_language_ids(client):
    client.start()
    for language in ("plaintext", "text", "markdown", "git-commit", "gitcommit", "scminput"):
        client.open("Thank \n# Thank ", language=language)
        assert client.labels(0, 6)[0] == "you"
        assert bool(client.labels(1, 8)) == (language in ("plaintext", "text", "markdown"))


def test_ghost_text_corrections_and_triggers(client):
    client.start()
    client.open("To Los \n\ndefinat\n\n- ")
    at = {"line": 0, "character": 7}
    assert client.items(0, 7, method="inlineCompletion") == [
        {"insertText": "Angeles", "range": {"start": at, "end": at}}
    ]
    correction = client.items(2, 7)[0]
    assert (correction["label"], correction["filterText"]) == ("definitely", "definately")
    assert client.items(4, 2, trigger=2) == []


def test_odd_requests_get_an_answer_and_no_pop_up(client, tmp_path):
    client.start()
    (unopened := tmp_path / "a.md").write_text("Thank ")
    client.insert("x", 0, 0, uri=unopened.as_uri())
    assert client.items(0, 6, uri=unopened.as_uri()) == []
    client.open("a\fb\u2028c\r\ud83d \0\r\nThank")
    client.insert(" ", 2, 99)
    assert client.labels(2, 6)[0] == client.labels(99, 99)[0] == "you"
    client.send_bytes(b"{not json")
    bad = {"textDocument": {"uri": "untitled:a"}, "position": {"line": -1, "character": 0}}
    assert client.reply_to("textDocument/completion", **bad)["error"]["code"] == -32602
    client.change({"text": "one of the mo"})
    assert client.labels(0, 13)[0] == "most"
    assert client.messages == []


def test_settings_apply_at_once_and_null_changes_nothing(client):
    client.configuration = {"maxSuggestions": 2, "blockedWords": None}
    client.start({"blockedWords": ["you"]}, workspace={"configuration": True})
    client.open("Thank ")
    client.wait_until_idle()
    assert len(client.labels(0, 6)) == 2
    assert "you" not in client.labels(0, 6)
    change = {"model": str(FIXTURES / "format-1.fwm"), "maxSuggestions": None}
    client.notify("workspace/didChangeConfiguration", settings={"foreword": change})
    assert client.labels(0, 6)[0] == "goodness"
    assert len(client.labels(0, 6)) == 2
    client.configuration = {"model": "", "blockedWords": []}
    client.notify("workspace/didChangeConfiguration", settings=None)
    client.wait_until_idle()
    assert client.labels(0, 6)[0] == "you"


@pytest.mark.parametrize(
    "options",
    [{"maxSuggestions": "five"}, {"maxSuggestions": True}, {"blockedWords": "you"}, {"model": 3}],
)
def test_a_bad_setting_gives_one_message(client, options):
    client.start(options)
    client.notify("workspace/didChangeConfiguration", settings={"foreword": options})
    client.open("Thank ")
    assert client.labels(0, 6)[0] == "you"
    (message,) = client.messages
    assert f"{next(iter(options))} must be" in message


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (None, "No such file"),
        (lambda data: b"", "truncated"),
        (lambda data: data[:-10], "truncated"),
        (lambda data: data[:500] + bytes([data[500] ^ 1]) + data[501:], "corrupt"),
        (lambda data: data[:8] + struct.pack("<I", 2) + data[12:], "newer"),
        (lambda data: b"just some text", "not a Foreword model"),
    ],
)
def test_a_bad_model_gives_one_message_with_the_remedy(client, tmp_path, damage, cause):
    model = tmp_path / "bad.fwm"
    if damage:
        model.write_bytes(damage((FIXTURES / "format-1.fwm").read_bytes()))
    client.start({"model": str(model)})
    client.notify("workspace/didChangeConfiguration", settings={"foreword": {"maxSuggestions": 3}})
    client.open("Thank ")
    assert client.labels(0, 6)[0] == "you"
    (message,) = client.messages
    assert cause in message
    assert "build" in message.lower()
    failed = run("foreword", "predict", "a", "--model", model)
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1)
    assert cause in failed.stderr


def test_predict_gives_the_servers_answers(client):
    client.start()
    rows = json.loads(run("foreword", "predict", "I would like to", "-n", 5, "--json").stdout)
    client.open("I would like to ")
    assert [row["word"] for row in rows] == client.labels(0, 16)
    client.open("one of the mo")
    finished = run("foreword", "predict", "one of the mo", "--complete").stdout
    assert finished.split() == client.labels(0, 13)[:3]


def test_shutdown_and_exit(client, tmp_path):
    client.start(folders=[tmp_path])
    client.request("shutdown")
    assert client.reply_to("shutdown")["error"]["code"] == -32600
    client.send(method="exit")
    assert client.process.wait(20) == 0
    assert client.log == ""


def test_exit_without_shutdown_is_a_failure(client):
    assert client.reply_to("shutdown")["error"]["code"] == -32002
    client.start()
    client.send(method="exit")
    assert client.process.wait(20) == 1


@pytest.mark.parametrize("answer", [{"result": None}, {"error": {"code": 1, "message": "no"}}])
def test_progress_waits_until_the_client_accepts_its_token(client, tmp_path, answer):
    write(tmp_path / "a.md")
    client.accepts_progress = False
    client.start(folders=[tmp_path])
    client.open("Ask Zorb")
    eventually(lambda: "Zorblax" in client.labels(0, 8))
    (create,) = client.received
    client.send(id=create["id"], **answer)
    client.items(0, 8)
    kinds = [params["value"]["kind"] for params in client.params_of("$/progress")]
    assert kinds == (["begin", "end"] if "result" in answer else [])


@posix_only
def test_a_busy_indexer_holds_nothing_up(client, tmp_path):
    client.start(folders=[tmp_path])
    client.wait_until_idle()
    workers, uri = client.workers, (tmp_path / "a.md").as_uri()
    for worker in workers:
        worker.suspend()
    try:
        for _ in range(1000):
            client.open("Thank ", uri)  # this closes it first, which sends the indexer a message
            assert client.labels(0, 6, uri)[0] == "you"
    finally:
        for worker in workers:
            worker.kill()


def test_a_model_that_is_overwritten_in_use_is_picked_up_once_it_is_whole(client, tmp_path):
    model = shutil.copy(BUNDLED_MODEL, tmp_path / "a.fwm")
    client.start({"model": str(model)})
    client.open("Thank \n\none of the mo")
    assert client.labels(0, 6)[0] == "you"
    model.write_bytes((FIXTURES / "format-1.fwm").read_bytes()[:500])
    assert client.labels(2, 13)[0] == "most"
    shutil.copy(FIXTURES / "format-1.fwm", model)
    assert client.labels(0, 6)[0] == "goodness"


def test_a_model_in_use_can_be_built_again(client, tmp_path):
    client.start({"model": str(tmp_path / "model.fwm")})
    client.open("Red ")
    for word in ("green", "blue"):
        build_from(tmp_path, f"Red {word}\n" * 9)
        assert client.labels(0, 4)[0] == word


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_workers_inherit_none_of_the_protocols_pipes(client):
    client.start()
    streams = [Path(f"/proc/{client.process.pid}/fd/{n}").readlink() for n in range(3)]
    assert streams == [Path("/dev/null"), streams[2], streams[2]]


def test_a_document_past_the_limit_is_quiet_until_it_shrinks(client):
    client.start()
    client.open("word " * (LONGEST_DOCUMENT // 5) + "\n\nThank ")
    client.insert("\n", 0, 5)
    assert client.labels(3, 6) == []
    span = {"start": {"line": 0, "character": 0}, "end": {"line": 3, "character": 0}}
    client.change({"range": span, "text": ""})
    assert client.labels(0, 6)[0] == "you"
    (message,) = client.messages
    assert "20 million characters" in message


def test_the_bundled_model_is_small_and_credited():
    assert BUNDLED_MODEL.stat().st_size <= 40_000_000
    facts = json.loads(run("foreword-model", "info", "--json").stdout)
    credits = BUNDLED_MODEL.with_name("CREDITS.md").read_text("utf-8")
    assert facts["licence"] == "CC BY-SA 4.0"
    assert len(facts["sources"]) > 50
    assert all(source["credit"] and source["credit"] in credits for source in facts["sources"])


def test_a_wrong_model_path_is_reported_each_time_and_its_correction_too(client):
    def set_models(client, *paths):
        for path in paths:
            client.notify(
                "workspace/didChangeConfiguration", settings={"foreword": {"model": path}}
            )
        client.wait_until_idle()

    client.start()
    set_models(client, "/no/a.fwm", "", "/no/a.fwm")
    assert len(client.messages) == 2
    assert client.messages[0].index("No such file") < client.messages[0].index("a.fwm")
    with Client() as listener:
        listener.start(experimental={"foreword/problem": True})
        set_models(listener, "/no/a.fwm", "")
        wrong, corrected = listener.params_of("foreword/problem")
    assert "No such file" in wrong["message"]
    assert (corrected, listener.messages) == ({"setting": "model", "message": ""}, [])
