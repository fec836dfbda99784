"""The strip and the writer's snippets, judged by the text after a pick."""

import pytest
from hypothesis import given

import foreword
from foreword.engine.engine import Engine
from foreword.settings import Settings
from tests.support.client import Client
from tests.support.writing import CURSOR, SEEDED, Writer, texts

ADDRESS = "221B Baker Street\n  London NW1 6XE"
PHRASES = {
    "addr": ADDRESS,
    "omw": "on my way",
    ";sig2": "Kind regards, it's ${1:me} $1 {x}",
    "lf": "looking forward",
    "me": "sam@example.org",
}


def picks(writer, marked):
    with writer.at(marked) as (document, at):
        return writer.engine.strip(document, at).picks


def picked(writer, marked):
    before, _, after = marked.partition(CURSOR)
    pick = picks(writer, marked)[0]
    return (
        before.removesuffix(pick.replaced)
        + pick.text
        + CURSOR
        + after.removeprefix(pick.replaced_after)
    )


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Thank ", "Thank you ‸"),
        ("Thank y", "Thank you ‸"),
        ("Thank ‸ again", "Thank you ‸again"),
        ("Thank ‸again", "Thank you ‸again"),
        ("Thank y‸ again", "Thank you ‸again"),
        ("Thank ‸.", "Thank you‸."),
        ("(Thank ‸)", "(Thank you‸)"),
        ("*Thank ‸*", "*Thank you‸*"),
        ('Thank ‸"Al"', 'Thank you ‸"Al"'),
        ("Thank ‸\r\n", "Thank you ‸\r\n"),
        ("It is nesessary", "It is necessary ‸"),
        ("Los Angeles,", "Los Angeles, California ‸"),
    ],
)
def test_a_pick_leaves_one_space_on_either_side(tables_only, marked, expected):
    assert picked(tables_only, marked) == expected


@pytest.mark.parametrize("text", ["Yes.", "Really?", 'He said "no"', "(so)", "**Note**", "In 2024"])
def test_after_a_mark_or_a_number_come_the_next_words(tables_only, text):
    found = picks(tables_only, text)
    assert [pick.text for pick in found] == [f" {w} " for w in tables_only.words(f"{text} ")[:3]]
    assert [pick.replaced for pick in found] == [""] * 3


def test_next_words_fill_the_places_that_a_whole_word_leaves(tables_only):
    first, *others = picks(tables_only, "nevertheless")
    assert (first.replaced, first.text) == ("nevertheless", "Nevertheless ")
    assert [(pick.replaced, pick.text[0]) for pick in others] == [("", " ")] * 2


@pytest.mark.parametrize("text", ["", "- ", 'He said "', "So (", "It is **", "a well-"])
def test_no_space_comes_after_what_opens(tables_only, text):
    assert [pick.text[0].isalpha() for pick in picks(tables_only, text)] == [True] * 3


@pytest.mark.parametrize("marked", ["bea‸utiful", "don‸'t", "don'‸t", "```\nThank ", "`a.‸`"])
def test_it_is_empty_inside_a_word_and_outside_prose(tables_only, marked):
    assert picks(tables_only, marked) == []


@pytest.mark.parametrize(
    ("text", "mark", "clings"),
    [
        ("Thank ", ".", True),
        ("Thank ", "\n", True),
        ("Thank ", "(", False),
        ("Thank ", '"', False),
        ('"Thank ', '"', True),
        ('"No." Thank ', '"', False),
        ("**Thank ", "*", True),
        ("* Thank ", "*", False),
    ],
)
def test_only_marks_that_close_take_the_space_back(tables_only, text, mark, clings):
    assert (mark in picks(tables_only, text)[0].marks_that_remove_space) == clings


def test_a_note_title_gets_no_space(writer_with, tmp_path):
    (tmp_path / "Plum Trees.md").write_text("They need pruning in summer.")
    assert picked(writer_with(tmp_path), "See [[Plu") == "See [[Plum Trees‸"


@pytest.fixture(scope="module")
def writer():
    with Engine(Settings(learn=False, phrases=tuple(PHRASES.items()))) as engine:
        yield Writer(engine)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Write to addr", f"Write to {ADDRESS}"),
        ("Write to 221", f"Write to {ADDRESS}"),
        ("Write to 221B ", f"Write to {ADDRESS}"),
        ("Write to 221B bak", f"Write to {ADDRESS}"),
        ("I’m (omw", "I’m (on my way"),
        ("Omw", "On my way"),
        ("On m", "On my way"),
        ("On ", "On my way"),
        ("Loo", "Looking forward"),
        ("Me", "sam@example.org"),
        ("Or sam@", "Or sam@example.org"),
        ("It’s done ;sig2", f"It’s done {PHRASES[';sig2']}"),
        ("Kind regards,", PHRASES[";sig2"]),
    ],
)
def test_an_abbreviation_or_an_opening_puts_the_phrase_first(writer, typed, expected):
    assert writer.accept(typed) == expected
    assert picked(writer, typed) == f"{expected} ‸"


@pytest.mark.parametrize(
    "typed", ["add", "some", "22", "1221", "`addr‸`", "```\naddr", "x.org/addr", "on my way"]
)
def test_nothing_else_calls_a_phrase_up(writer, tables_only, typed):
    assert writer.words(typed) == tables_only.words(typed)


FRAGMENTS = ("Thank", "addr", "221", "zq", "é", " ", "\n", *".,'\"*_`([)#-/", "[[", "😀", ";sig2")


@SEEDED
@given(texts(*FRAGMENTS, most=8), texts(*FRAGMENTS, most=3))
def test_any_pick_replaces_only_what_stands_at_the_cursor(writer, before, after):
    for pick in picks(writer, before + CURSOR + after):
        assert before.endswith(pick.replaced)
        assert after.startswith(pick.replaced_after)
        assert pick.text.endswith(" ") or not pick.marks_that_remove_space


def test_no_ghost_text_competes_with_a_phrase(writer, tables_only):
    assert tables_only.ghost("At addr")
    assert not writer.ghost("At addr")


def test_words_follow_a_phrase(writer):
    assert writer.words("My addr")[:2] == [ADDRESS, "address"]


@pytest.mark.parametrize("phrases", [["a"], "a", {"a": 1}, {"": "a"}, {"a": " "}])
def test_malformed_phrases_are_refused(phrases):
    settings, (problem,) = Settings().updated({"phrases": phrases})
    assert "phrases must be" in problem
    assert settings.phrases == ()


def test_python_takes_phrases():
    with foreword.Foreword(phrases=PHRASES) as predictor:
        assert predictor.complete("I am omw")[0].text == "on my way"


def test_the_protocol_gives_phrases_as_plain_text_and_ranges_in_code_units():
    with Client() as client:
        client.start({"phrases": PHRASES})
        client.open("😀 addr now")
        listed = client.items(0, 7)[0]
        where = {"textDocument": {"uri": "untitled:a"}, "position": {"line": 0, "character": 7}}
        strip = client.request("foreword/strip", **where)
    assert listed["label"] == strip[0]["label"] == "221B Baker Street London NW1 6XE"
    assert listed["textEdit"]["newText"] == ADDRESS
    assert listed.get("insertTextFormat", 1) == listed["insertTextMode"] == 1
    assert (len(strip), strip[0]["newText"]) == (3, f"{ADDRESS} ")
    assert [strip[0]["range"][end]["character"] for end in ("start", "end")] == [3, 8]


def test_a_pick_after_an_ellipsis_has_its_space_although_a_word_could_touch_it(tables_only):
    assert tables_only.words("I am not sure…")
    assert picks(tables_only, "I am not sure…")[0].text.startswith(" ")
