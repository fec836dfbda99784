"""What reaches the disk and the logs, and how the cache copes with trouble."""

import os
import pickle
import sqlite3
import stat
from contextlib import closing

import psutil
import pytest

from foreword.personal.cache import Cache, Stamp, cache_folder
from foreword.tables.model_file import BUNDLED_MODEL, open_model
from tests.building import run
from tests.client import Client
from tests.test_learning import NOTE, knows, write
from tests.writing import eventually

LEXICON = open_model(BUNDLED_MODEL).lexicon()
SECRETS = ("swordfishy", "hunter2Xq9", "codeword", "unsavedword", "excludedword")


def raw_bytes():
    return b"".join(path.read_bytes() for path in cache_folder().rglob("*") if path.is_file())


def the_cache():
    return Cache(LEXICON.checksum())


def decoded_words():
    cache = the_cache()
    entries = (cache.get(Stamp.of(path, os.lstat(path))) for path in cache.paths())
    return {
        LEXICON.tokens[i] if i >= 0 else entry.own_words[~i] for entry in entries for i in entry.ids
    }


def test_secrets_and_deleted_text_reach_neither_cache_nor_log(tmp_path):
    secrets = "password: swordfishy\n\nuse hunter2Xq9 and `codeword`\n\n" * 5
    edited = write(tmp_path / "a.md", secrets + "We met Quuxley and Blintworth.")
    deleted = write(tmp_path / "b.md")
    excluded = write(tmp_path / "private.md", "an excludedword")
    with Client() as client:
        client.start({"exclude": ["private.md"]}, [tmp_path])
        client.open("an excludedword", excluded.as_uri())
        client.open(secrets + "an unsavedword, an uns")
        client.settle()
        assert "unsavedword" in client.labels(20, 99)
        client.notify("textDocument/didChange", textDocument="unsavedword")  # malformed
        client.settle()
        assert {"Zorblax", "Quuxley", "Blintworth"} <= decoded_words()
        assert b"Zorblax" in raw_bytes()
        assert not any(s in " ".join(decoded_words()) or s.encode() in raw_bytes() for s in SECRETS)

        write(edited, "We met Blintworth.")
        deleted.unlink()
        eventually(lambda: b"Quuxley" not in raw_bytes() and b"Zorblax" not in raw_bytes())
        assert "Blintworth" in decoded_words()
        assert client.log
        assert not any(word in client.log for word in (*SECRETS, "Zorblax", "Quuxley"))
        server = psutil.Process(client.process.pid)
        assert not any(p.net_connections("inet") for p in (server, *server.children()))


def test_only_the_user_can_read_the_cache(writer_with, tmp_path):
    write(tmp_path / "a.md")
    writer_with(tmp_path)
    for path in (cache_folder(), *cache_folder().iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


def test_a_second_start_takes_unchanged_files_from_the_cache(writer_with, tmp_path):
    path = write(tmp_path / "a.md")
    writer_with(tmp_path).engine.stop()
    stamp = Stamp.of(str(path), path.stat())
    entry = the_cache().get(stamp)
    marked = [word.replace("Zorblax", "Quuxley") for word in entry.own_words]
    the_cache().put({stamp: entry._replace(own_words=marked)})
    assert knows(writer_with(tmp_path), "Quuxley")


def test_vanished_files_are_purged_at_start_up_even_by_another_project(writer_with, tmp_path):
    path = write(tmp_path / "one" / "a.md")
    writer_with(path.parent).engine.stop()
    path.unlink()
    writer_with(write(tmp_path / "other" / "b.md", "Hello.").parent)
    assert b"Zorblax" not in raw_bytes()


@pytest.mark.parametrize(
    "damage", [lambda d: b"junk" * 999, lambda d: d[:5000], lambda d: d[:8192] + b"\xff" * len(d)]
)
def test_a_corrupt_cache_is_rebuilt_quietly(writer_with, tmp_path, damage):
    write(tmp_path / "a.md")
    writer_with(tmp_path).engine.stop()
    database = cache_folder() / "cache.db"
    database.write_bytes(damage(database.read_bytes()))
    writer = writer_with(tmp_path)
    assert knows(writer)
    assert writer.warnings == []
    assert "Zorblax" in decoded_words()


def test_nothing_is_unpickled(writer_with, tmp_path):
    class Marker:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "unpickled"),)

    write(tmp_path / "a.md")
    for change in ("mode = 4, value = ?", "raw = 0, key = ?"):
        writer_with(tmp_path).engine.stop()
        with closing(sqlite3.connect(cache_folder() / "cache.db")) as database, database:
            assert database.execute(f"UPDATE Cache SET {change}", [pickle.dumps(Marker())]).rowcount
        assert knows(writer_with(tmp_path))
        assert not (tmp_path / "unpickled").exists()


def test_an_unwritable_cache_costs_only_speed(writer_with, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(write(tmp_path / "a.md") / "cache"))
    writer = writer_with(tmp_path)
    assert knows(writer)
    assert writer.warnings == []


def test_several_editors_at_once_and_kill_9(tmp_path):
    for number in range(400):
        write(tmp_path / f"{number}.md", NOTE * 20)
    with Client() as killed, Client() as one, Client() as other:
        for client in (killed, one, other):
            client.start(folders=[tmp_path])
            client.open("Ask Zorb")
        eventually(cache_folder().exists)
        for process in psutil.Process(killed.process.pid).children():
            process.kill()
        for client in (one, other):
            client.settle()
            assert (client.labels(0, 8)[0], client.messages) == ("Zorblax", [])
        workers = psutil.Process(one.process.pid).children()
    eventually(lambda: all(not w.is_running() or w.status() == "zombie" for w in workers))


def test_nothing_is_read_before_the_settings_arrive_or_with_learning_off(tmp_path, own_cache):
    write(tmp_path / "a.md")
    with Client() as client:
        client.start(folders=[tmp_path], workspace={"configuration": True})
        client.open(NOTE + "Ask Zorb")
        assert "Zorblax" not in client.labels(1, 8)
        (question,) = (m for m in client.received if m["method"] == "workspace/configuration")
        client.send(id=question["id"], result=[{"learn": False}])
        assert "Zorblax" not in client.labels(1, 8)
        assert psutil.Process(client.process.pid).children() == []
    assert list(own_cache.iterdir()) == []


def test_the_cache_command(writer_with, tmp_path):
    path = write(tmp_path / "a.md")
    writer_with(tmp_path)
    shown = run("foreword", "cache", "--files").stdout
    assert str(cache_folder()) in shown
    assert str(path) in shown
    with (cache_folder() / "cache.db").open("rb") as still_open:
        assert run("foreword", "cache", "clear").returncode == 0
        assert b"Zorblax" not in still_open.read()
    assert not cache_folder().exists()
