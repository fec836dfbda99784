"""Learning from open documents and from files."""

import os

import pytest

from foreword.indexer import scan
from foreword.learning.scope import LearningScope
from foreword.settings import Settings
from foreword.text.document import Position
from foreword.text.syntaxes import MARKDOWN, PLAIN
from tests.support.building import random_text
from tests.support.client import Client
from tests.support.writing import NOTE, eventually, knows, write


@pytest.mark.parametrize("text", [NOTE + "\n{}", NOTE[:-1] + " {}", "{}‸\n\n" + NOTE])
def test_names_and_jargon(writer_with, text):
    writer = writer_with()
    assert writer.words(text.format("Then Zor"))[0] == "Zorblax"
    assert writer.words(text.format("Then Zorblax "))[0] == "cluster"


def test_nearby_text_counts_most(writer_with):
    gap = "Nothing much happened after that.\n\n" * 300
    for far, near in (("Zorblax", "Zorbeck"), ("Zorbeck", "Zorblax")):
        assert writer_with().words(f"We met {far}.\n\n{gap}We met {near}.\n\nAsk Zorb")[0] == near


def test_a_word_far_above_is_still_known(writer_with):
    assert "Zorblax" in writer_with().words(NOTE + "\nIt was a day.\n" * 8000 + "\nAsk Zorb")


def test_headings_do_not_set_case(writer_with):
    writer = writer_with()
    assert writer.words("# Memory Types\n\na type of mem")[0] == "memory"
    assert "Memory" not in writer.words("# Memory Types\n\n" * 5 + "It is a type of ")


def test_a_likely_typo_needs_three_uses(writer_with):
    writer = writer_with()
    twice = writer.words("I recieve mail. " * 2 + "I rec")
    assert "recieve" not in twice
    assert any(word.startswith("receive") for word in twice)
    assert "recieve" in writer.words("I recieve mail. " * 3 + "I rec")


def test_half_typed_and_deleted_words_are_forgotten_and_undo_restores(writer_with):
    engine = writer_with().engine
    document = engine.open("", MARKDOWN)

    def offered():
        return [s.text for s in engine.complete(document, document.end).suggestions]

    for key in "Ask Zorbl":
        engine.edit(document, document.end, document.end, key)
        engine.ghost(document, document.end)
    engine.edit(document, Position(0, 7), document.end, "")
    assert "Zorbl" not in offered()
    for _ in range(2):
        engine.edit(document, Position(0, 0), Position(0, 0), NOTE + "\n")
        assert offered()[0] == "Zorblax"
        engine.edit(document, Position(0, 0), Position(2, 0), "")
        assert "Zorblax" not in offered()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements.txt", NOTE),
        ("server.log", NOTE),
        ("output.txt", f"2031-01-02 10:11:12 INFO {NOTE}" * 3),
        ("output.txt", f"Mar  1 10:11:12 host sshd[12]: {NOTE}" * 3),
        ("output.txt", f"10:11:12.345 [main] {NOTE}" * 3),
        ("key.txt", f"-----BEGIN PRIVATE KEY-----\n{NOTE}"),
    ],
)
def test_what_is_not_prose_is_not_learned_from(writer_with, tmp_path, name, text):
    path = write(tmp_path / name, text)
    writer = writer_with(tmp_path)
    assert not knows(writer)
    assert "Zorblax" not in writer.words(text + "The Zorb", syntax=PLAIN, path=path)


@pytest.mark.parametrize(
    "timestamp",
    [
        "08:15:00",
        "2031-01-02 08:15:00 -",
        "[08:15:00]",
        "Mon 08:15:00 Sam:",
        "08:15:00 work:",
        "[00:01:02] [Sam]",
    ],
)
def test_a_journal_with_times_is_not_a_log(writer_with, tmp_path, timestamp):
    write(
        tmp_path / "journal.txt",
        f"{timestamp} {NOTE}{timestamp} Lunch\n{timestamp} Ran 5 km in the rain\n",
    )
    assert knows(writer_with(tmp_path))


def test_phrases_come_from_closed_files(writer_with, tmp_path):
    write(tmp_path / "a.md", "The old red barn was sold. The big red tractor broke down.\n\n" * 3)
    writer = writer_with(tmp_path)
    assert writer.words("We saw the old red ")[0] == "barn"
    assert writer.words("We saw the big red ")[0] == "tractor"
    assert writer.ghost("The big red ") == "tractor broke down"


def test_an_open_buffer_replaces_its_file_and_informs_others(writer_with, tmp_path):
    path = write(tmp_path / "a.md")
    writer = writer_with(tmp_path)
    assert knows(writer)
    with writer.at("We moved the Quuxley cluster.", path=path):
        assert knows(writer, "Quuxley")
        assert not knows(writer)
    assert knows(writer)
    assert not knows(writer, "Quuxley")


@pytest.mark.parametrize("name", ["work/private.md", "work/ignored.md", "outside.md", None])
def test_an_excluded_buffer_informs_only_itself(writer_with, tmp_path, name):
    write(tmp_path / "work" / ".gitignore", "ignored.md")
    write(tmp_path / (name or "unrelated.md"))
    writer = writer_with(tmp_path / "work", exclude=("private.md",))
    with writer.at(NOTE + "Ask Zorb", path=name and tmp_path / name) as (document, at):
        assert writer.engine.complete(document, at).suggestions[0].text == "Zorblax"
        assert not knows(writer)


def test_projects_stay_apart_unless_named(writer_with, tmp_path):
    one, other = write(tmp_path / "one" / "a.md").parent, tmp_path / "other"
    other.mkdir()
    assert knows(writer_with(other, one))
    assert not knows(writer_with(other))
    writer = writer_with(other, learn_from=(str(one), "missing"))
    assert knows(writer)
    assert len(writer.warnings) == 1
    writer.engine.configure(Settings(), [other])
    assert not knows(writer)


def test_files_are_followed_without_the_clients_help(tmp_path):
    with Client() as client:
        client.start(folders=[tmp_path])
        client.open("Ask Zorb")
        client.wait_until_idle()
        assert client.params_of("$/progress")[0]["value"]["title"] == "Indexing"
        path = write(tmp_path / "new" / "a.md")
        eventually(lambda: "Zorblax" in client.labels(0, 8))
        write(path, "We met Zorbeck.")
        eventually(lambda: "Zorbeck" in client.labels(0, 8))
        assert "Zorblax" not in client.labels(0, 8)
        path.unlink()
        eventually(lambda: "Zorbeck" not in client.labels(0, 8))


def test_a_home_folder_is_not_crawled(writer_with, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    write(tmp_path / "Documents" / "a.md")
    write(tmp_path / "b.md", "We met Quuxley.")
    writer = writer_with(tmp_path)
    assert knows(writer, "Quuxley")
    assert not knows(writer)
    assert len(writer.warnings) == 1


def test_a_limit_is_reported_once(writer_with, tmp_path):
    for name in "ab":
        os.truncate(write(tmp_path / f"{name}.md"), scan.LARGEST_FILE + 1)
    writer = writer_with(tmp_path)
    assert not knows(writer)
    assert writer.warnings == ["Files over 10 MB are not learned from."]


def test_the_walk_stops_at_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(scan, "MOST_ENTRIES", 3)
    for number in range(4):
        write(tmp_path / f"{number}.md")
    warnings = []
    assert len(scan.Scan(LearningScope((tmp_path,), ()), warnings.append).files) == 3
    assert "after looking at 3 files" in warnings[0]


def test_weights_follow_how_well_a_source_predicts(writer_with, tmp_path):
    write(tmp_path / "past.txt", random_text(2000))

    def trust_after_typing(text):
        engine = writer_with(tmp_path).engine
        document = engine.open("", PLAIN)
        for word in text.split():
            engine.edit(document, document.end, document.end, f"{word} ")
            engine.complete(document, document.end)
        engine.close(document)
        return sum(s.probability for s in engine.complete_text("and then ba", 1).suggestions)

    plain = "It is not the only thing that we have to do, but it would be a good place to start. "
    assert trust_after_typing(random_text(40, seed=1)) > trust_after_typing(plain)
