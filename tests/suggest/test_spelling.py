"""Suggestions are spelled right, and as the writer spells; and the list corrects typos."""

import pytest

from tests.support.writing import write

BRITISH = "The colour of the centre was odd, as we realised. "
AMERICAN = "The color of the center was odd, as we realized. "


@pytest.mark.parametrize(
    "typo",
    [
        *("accomodate", "embarassing", "goverment", "recieved", "doesnt", "seperate", "alot"),
        *("definately", "occured", "untill", "wierd", "begining", "enviroment", "thats"),
    ],
)
def test_the_corpus_misspellings_are_not_offered(learning, typo):
    for letters in range(3, len(typo)):
        assert typo not in learning.words(f"and {typo[:letters]}")


@pytest.mark.parametrize(
    "word", ["instill", "capitol", "frontend", "onboarding", "repo", "async", "fibromyalgia"]
)
def test_real_words_and_jargon_are_kept(learning, word):
    assert word in map(str.lower, learning.words(f"and {word[:-1]}"))


@pytest.mark.parametrize("typo", ["goverment", "teh", "nessesary", "tommorow", "becuase"])
def test_the_writers_typo_is_not_offered_back_until_it_is_a_habit(learning, typo):
    sentence = f"It says {typo} in the note. "
    assert typo not in learning.words(f"{sentence * 2}\n\nIt says {typo[:-1]}")
    assert not f"{typo[:2]}{learning.ghost(f'{sentence * 2}It says {typo[:2]}')}".startswith(typo)
    assert typo in learning.words(f"{sentence * 3}\n\nIt says {typo[:-1]}")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("it is nessesary", "necessary"),
        ("see you tommorow", "tomorrow"),
        ("I will call you on the fone", "phone"),
        ("we go to skool", "school"),
        ("see you on wensday", "Wednesday"),
        ("it is not nesses", "necessary"),
        ("that is enuf", "enough"),
        ("Sertainly", "Certainly"),
    ],
)
def test_words_spelled_by_sound_are_corrected(tables_only, typed, meant):
    assert tables_only.words(typed)[0] == meant


def test_correction_goes_by_context(tables_only):
    assert tables_only.words("I had a cup of cofy")[0] == "coffee"
    assert tables_only.words("Please send me a hard cofy")[0] == "copy"


def test_an_obscure_name_does_not_pass_for_a_words_spelling(tables_only):
    assert "Grammer" not in tables_only.words("with bad gramme")
    assert "Grammer" in tables_only.words("It stars Kelsey Gramme")


def test_ghost_text_does_not_carry_a_misspelling_on(tables_only):
    assert tables_only.ghost("We can accomod") == ""
    assert tables_only.accept("We can accomod") == "We can accommodate"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("I cant", "can't"), ("and thats", "that's"), ("and im", "I'm"), ("Dont", "Don't")],
)
def test_a_missing_apostrophe_is_supplied(tables_only, typed, meant):
    assert meant in tables_only.words(typed)[:2]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("on wednes", "Wednesday"),
        ("in lond", "London"),
        ("my iph", "iPhone"),
        ("on Gith", "GitHub"),
    ],
)
def test_names_keep_their_case(writer_with, typed, name):
    writer = writer_with(short_completions=True)
    assert writer.words(typed)[0] == name
    assert writer.ghost(typed) == "" or name.startswith(typed.split()[1])


def test_a_writer_who_drops_a_names_capitals_is_followed(writer_with):
    text = "We keep the code on github for now.\n\n" * 3 + "We keep the code on gi"
    assert writer_with().ghost(text).startswith("thub")


@pytest.mark.parametrize("learn", [True, False])
@pytest.mark.parametrize(
    ("typed", "british", "american"),
    [
        ("It is my favo", "favourite", "favorite"),
        ("We were travel", "travelling", "traveling"),
        ("The whole organi", "organisation", "organization"),
        ("My next-door neigh", "neighbour", "neighbor"),
    ],
)
def test_spelling_follows_the_document(writer_with, learn, typed, british, american):
    writer = writer_with(learn=learn)
    for written, own, other in ((BRITISH, british, american), (AMERICAN, american, british)):
        for gap in ("", "\n\n"):
            words = writer.words(written + gap + typed)
            assert own in words
            assert other not in words


def test_the_workspace_decides_where_the_document_does_not(writer_with, tmp_path):
    write(tmp_path / "a.md", BRITISH)
    writer = writer_with(tmp_path)
    assert writer.words("It is my favo")[0] == "favourite"
    assert writer.words(f"{AMERICAN}It is my favo")[0] == "favorite"


def test_a_setting_fixes_the_spelling(writer_with):
    assert writer_with(spelling="british").words(f"{AMERICAN}It is my favo")[0] == "favourite"
    assert writer_with(spelling="american").words(f"{BRITISH}It is my favo")[0] == "favorite"


def test_words_that_both_varieties_use_are_not_respelled(writer_with):
    writer = writer_with(spelling="british")
    assert writer.words("It takes a lot of pract")[0] == "practice"
    assert writer.words("a computer prog")[0] == "program"
