"""What reaches the disk and the logs, and how the cache copes with trouble."""

import os
import pickle
import shutil
import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path

import diskcache
import psutil
import pytest

import foreword
from foreword.indexer.cache import Cache, Fingerprint
from foreword.learning.cache_folder import cache_folder, rules_version
from foreword.learning.known_words import KnownWords
from foreword.model.model_file import BUNDLED_MODEL, open_model
from foreword.model.vocabulary import Vocabulary
from tests.support.building import run
from tests.support.client import Client
from tests.support.writing import NOTE, cached_bytes, eventually, knows, posix_only, write

LEXICON = open_model(BUNDLED_MODEL).lexicon()
SECRETS = ("swordfishy", "hunter2Xq9", "codeword", "unsavedword", "excludedword")


def the_cache():
    return Cache(KnownWords([Vocabulary(LEXICON)]).checksum())


def decoded_words():
    cache = the_cache()
    entries = (cache.get(Fingerprint.of(path, os.lstat(path))) for path in cache.paths())
    return {entry.words[i] for entry in entries for i in entry.ids}


def test_secrets_and_deleted_text_reach_neither_cache_nor_log(tmp_path):
    secrets = "password: swordfishy\n\nuse hunter2Xq9 and `codeword`\n\n" * 5
    edited = write(tmp_path / "a.md", secrets + "We met Quuxley and Blintworth.")
    deleted = write(tmp_path / "b.md")
    excluded = write(tmp_path / "private.md", "an excludedword")
    with Client() as client:
        client.start({"exclude": ["private.md"]}, [tmp_path])
        client.open("an excludedword", excluded.as_uri())
        client.open(secrets + "an unsavedword, an uns")
        client.wait_until_idle()
        assert "unsavedword" in client.labels(20, 99)
        client.notify("textDocument/didChange", textDocument="unsavedword")  # malformed
        client.wait_until_idle()
        assert {"Zorblax", "Quuxley", "Blintworth"} <= decoded_words()
        assert b"Zorblax" in cached_bytes()
        assert not any(secret.encode() in cached_bytes() for secret in SECRETS)

        write(edited, "We met Blintworth.")
        deleted.unlink()
        eventually(lambda: b"Quuxley" not in cached_bytes() and b"Zorblax" not in cached_bytes())
        assert "Blintworth" in decoded_words()
        assert client.log
        assert not any(word in client.log for word in (*SECRETS, "Zorblax", "Quuxley"))


def test_no_connection_is_opened(tmp_path):
    write(tmp_path / "a.md")
    with Client() as client:
        client.start(folders=[tmp_path])
        client.open("Ask Zorb")
        client.wait_until_idle()
        assert client.labels(0, 8)[0] == "Zorblax"
        server = psutil.Process(client.process.pid)
        assert not any(
            p.net_connections("inet") for p in (server, *server.children(recursive=True))
        )


def test_only_the_user_can_read_the_cache(writer_with, tmp_path):
    write(tmp_path / "a.md")
    writer_with(tmp_path)
    for path in (cache_folder(), *cache_folder().iterdir()):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0 or os.name == "nt"


def test_a_second_start_takes_unchanged_files_from_the_cache(writer_with, tmp_path):
    path = write(tmp_path / "a.md")
    writer_with(tmp_path).engine.stop()
    fingerprint = Fingerprint.of(str(path), path.stat())
    entry = the_cache().get(fingerprint)
    marked = [word.replace("Zorblax", "Quuxley") for word in entry.words]
    the_cache().put({fingerprint: entry._replace(words=marked)})
    assert knows(writer_with(tmp_path), "Quuxley")


def test_vanished_files_are_purged_at_start_up_even_by_another_project(writer_with, tmp_path):
    path = write(tmp_path / "one" / "a.md")
    writer_with(path.parent).engine.stop()
    path.unlink()
    writer_with(write(tmp_path / "other" / "b.md", "Hello.").parent)
    assert b"Zorblax" not in cached_bytes()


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
        for process in killed.workers:
            process.kill()
        eventually(lambda: killed.wait_until_idle() or killed.messages)
        assert killed.messages == [
            "Foreword: Indexing stopped unexpectedly. Restart Foreword to resume it."
        ]
        assert killed.labels(0, 8)
        for client in (one, other):
            client.wait_until_idle()
            assert (client.labels(0, 8)[0], client.messages) == ("Zorblax", [])
        workers = one.workers
    eventually(lambda: all(not w.is_running() or w.status() == "zombie" for w in workers))
    with Client() as restarted:
        restarted.start(folders=[tmp_path])
        restarted.open("Ask Zorb")
        restarted.wait_until_idle()
        assert (restarted.labels(0, 8)[0], restarted.messages) == ("Zorblax", [])
    assert len(the_cache().paths()) == 400


def test_nothing_is_read_before_the_settings_arrive_or_with_learning_off(tmp_path, own_cache):
    write(tmp_path / "a.md")
    with Client() as client:
        client.start(folders=[tmp_path], workspace={"configuration": True})
        client.open(NOTE + "Ask Zorb")
        assert "Zorblax" not in client.labels(1, 8)
        (question,) = (m for m in client.received if m["method"] == "workspace/configuration")
        client.send(id=question["id"], result=[{"learn": False}])
        assert "Zorblax" not in client.labels(1, 8)
        assert client.workers == []
    assert list(own_cache.iterdir()) == []


def test_a_shutdown_before_the_settings_arrive_reads_nothing(tmp_path, own_cache):
    write(tmp_path / "a.md")
    with Client() as client:
        client.start(folders=[tmp_path], workspace={"configuration": True})
        client.request("shutdown")
        client.reply_to("shutdown")
        assert client.workers == []
    assert list(own_cache.iterdir()) == []


@pytest.mark.parametrize("has_folder", [True, False])
def test_entries_made_under_older_rules_are_erased(writer_with, tmp_path, has_folder):
    elsewhere = write(tmp_path / "elsewhere" / "passwords.md", "Bank: oxtrimble")
    with diskcache.Cache(cache_folder()) as released:
        key = Fingerprint.of(str(elsewhere), elsewhere.stat()).key
        released.set(f"1.{LEXICON.checksum()}:".encode() + key, b"oxtrimble")
    assert b"oxtrimble" in cached_bytes()
    writer_with(*[write(tmp_path / "work" / "a.md").parent] * has_folder)
    assert b"oxtrimble" not in cached_bytes()


@pytest.mark.parametrize("name", ["diary.md", "project/diary.md"])
def test_a_newly_excluded_file_leaves_the_cache_of_a_home_folder(
    writer_with, tmp_path, monkeypatch, name
):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    writer_with(write(tmp_path / name).parent).engine.stop()
    assert b"Zorblax" in cached_bytes()
    writer_with(tmp_path, exclude=("diary.md",))
    assert b"Zorblax" not in cached_bytes()


@posix_only
@pytest.mark.parametrize("fills", ["before opening", "while open"])
def test_an_excluded_file_leaves_a_cache_that_cannot_be_written(writer_with, tmp_path, fills):
    write(tmp_path / "a.md")
    writer_with(tmp_path).engine.stop()
    assert b"Zorblax" in cached_bytes()
    steps = ["setrlimit(RLIMIT_FSIZE, (1, 1))", "cache = Cache()"]
    script = [
        "from resource import RLIMIT_FSIZE, setrlimit",
        "from foreword.indexer.cache import Cache",
        *(steps if fills == "before opening" else reversed(steps)),
        "cache.purge(lambda path: True)",
    ]
    assert run(sys.executable, "-c", "\n".join(script)).stderr == ""
    assert b"Zorblax" not in cached_bytes()


def test_a_change_to_any_code_that_the_indexer_runs_makes_a_new_cache(tmp_path):
    script = "import sys, foreword.indexer.worker; print(*sys.modules)"
    names = run(sys.executable, "-c", script).stdout.split()
    modules = [Path(*name.split(".")[1:]) for name in names if name.startswith("foreword.")]
    package = shutil.copytree(
        Path(foreword.__file__).parent, tmp_path / "a", ignore=shutil.ignore_patterns("data")
    )
    with_no_rules = {"api", "errors", "results", "runtime", "settings"}
    sources = [package / f"{path}.py" for path in modules if path.parts[0] not in with_no_rules]
    versions = {rules_version()}
    assert rules_version.__wrapped__(package) in versions
    for source in filter(Path.exists, sources):
        source.write_bytes(source.read_bytes() + b"\nchanged = True\n")
        version = rules_version.__wrapped__(package)
        assert version not in versions, source
        versions.add(version)
    assert len(versions) > 30


def test_the_cache_command(writer_with, tmp_path):
    path = write(tmp_path / "a.md")
    writer_with(tmp_path).engine.stop()
    shown = run("foreword", "cache", "--files").stdout
    assert str(cache_folder()) in shown
    assert str(path) in shown
    with (cache_folder() / "cache.db").open("rb") as still_open:
        result = run("foreword", "cache", "clear")
        assert b"Zorblax" not in still_open.read()
    if os.name == "nt":  # which deletes no open file
        assert "Close your editors" in result.stderr
        result = run("foreword", "cache", "clear")
    assert result.returncode == 0
    assert not cache_folder().exists()
