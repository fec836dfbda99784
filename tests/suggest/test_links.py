"""Note titles, tags and a commit's trailers."""

import pytest

from foreword.text.syntaxes import COMMIT
from tests.support.writing import cached_bytes, write


@pytest.fixture
def vault(tmp_path, writer_with):
    write(tmp_path / "Zettelkasten Workflow.md", "")
    write(tmp_path / "Sam's Ideas.md", "")
    write(tmp_path / "Passwords 2024.md", "#private")
    write(tmp_path / "private/Zebra Diary.md", "#prognosis")
    note = "Met [[Priya Raghunathan]] re Project Halcyon. #project/halcyon\n\nBank: #oxtrimble\n\n"
    write(tmp_path / "daily.md", note * 3 + "`#program`\n\nPassword: [[Prawnfish]] #prawn\n")
    return writer_with(tmp_path, exclude=("private",))


@pytest.mark.parametrize(
    ("typed", "accepted"),
    [
        ("See [[Zett", "See [[Zettelkasten Workflow"),
        ("[[zett‸]] now", "[[Zettelkasten Workflow]] now"),
        ("[[Zettelkasten W‸]]", "[[Zettelkasten Workflow]]"),
        ("[[work", "[[Zettelkasten Workflow"),
        ("It’s [[Sam", "It’s [[Sam's Ideas"),
        ("[[Pri", "[[Priya Raghunathan"),
        ("Done #pro", "Done #project/halcyon"),
        ("#project/h", "#project/halcyon"),
        ("A #quarterly one.\n\nAnd #qu", "A #quarterly one.\n\nAnd #quarterly"),
    ],
)
def test_titles_and_tags_are_completed(vault, typed, accepted):
    assert vault.accept(typed) == accepted


def test_ghost_text_stops_at_the_end_of_a_title(vault):
    assert vault.ghost("Met [[Pri") == vault.ghost("Met [[Pri‸]]") == "ya Raghunathan"
    assert vault.ghost("Met [[Priya Raghunathan") == ""
    assert vault.ghost("Met [[Pri‸ Smith]]") == ""


def test_names_that_are_hidden_excluded_or_in_code_are_not_offered(vault):
    assert vault.words("#pr") == ["project/halcyon"]
    assert vault.words("[[P") == ["Priya Raghunathan"]
    assert vault.words("[[Zeb") == vault.words("#oxt") == vault.words("`[[Zett") == []
    assert b"oxtrimble" not in cached_bytes()


def test_a_second_start_has_the_tags_from_the_cache(vault, writer_with, tmp_path):
    assert writer_with(tmp_path, exclude=("private",)).words("#pr") == ["project/halcyon"]


@pytest.mark.parametrize(
    ("typed", "trailer"), [("Signed-o", "Signed-off-by:"), ("Co-au", "Co-authored-by:")]
)
def test_a_commits_trailers(tables_only, typed, trailer):
    message = f"Fix it\n\n{typed}"
    assert tables_only.accept(message, syntax=COMMIT) == f"Fix it\n\n{trailer}"
    assert typed + tables_only.ghost(message, syntax=COMMIT) == trailer
    assert trailer not in tables_only.words(f"It was {typed}", syntax=COMMIT)


def test_every_matching_tag_is_listed_and_the_most_used_comes_first(learning):
    text = "#plans and #plants, #plants or #places\n\nFiled under #pla"
    assert learning.words(text) == ["plants", "places", "plans"]
