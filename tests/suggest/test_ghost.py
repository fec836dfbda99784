"""Ghost text."""

import pytest

from foreword.suggest.ghost import FLUENT, Phrase, choose

SIGN_OFF = "With warm regards from the Zorblax cluster operations team.\n\n"
GERMAN = (
    "Die Sitzung beginnt morgen um neun Uhr, und wir besprechen zuerst den Haushalt. "
    "Danach folgt der Bericht über die Arbeiten am neuen Gebäude, die noch nicht fertig sind.\n\n"
)


@pytest.fixture
def every_key(writer_with):
    return writer_with(learn=False, short_completions=True)


def test_a_likely_word_is_shown_with_no_trailing_space(tables_only):
    assert tables_only.ghost("We need more inf") == "ormation"


@pytest.mark.parametrize(("typed", "rest"), [("Thank ", "you"), ("on the other h", "and")])
def test_a_short_completion_is_shown_only_to_those_who_ask(tables_only, every_key, typed, rest):
    assert tables_only.ghost(typed) == ""
    assert every_key.ghost(typed) == rest


def test_an_open_question_shows_nothing(every_key):
    assert every_key.ghost("I saw a ") == ""


def test_after_a_finished_word_it_begins_with_a_space(every_key):
    assert every_key.ghost("It was, according") == " to"


def test_the_phrase_that_promises_to_save_most_is_chosen():
    word, longer = Phrase("ward", 0.9), Phrase("ward to", 0.8)
    assert choose([word, longer, Phrase("ward to it", 0.5)], FLUENT) == longer.text
    assert choose([Phrase("ward", 0.3)], FLUENT) == ""


def test_it_holds_steady_while_the_writer_types_along_it(writer_with):
    writer = writer_with()
    with writer.at(SIGN_OFF * 2 + "With warm regards fr") as (document, _):
        shown = writer.engine.ghost(document, document.end).text
        assert shown.startswith("om the Zorblax")
        for count, key in enumerate(shown[:-1], 1):
            writer.engine.edit(document, document.end, document.end, key)
            assert writer.engine.ghost(document, document.end).text == shown[count:]
        writer.engine.edit(document, document.end, document.end, "q")
        assert writer.engine.ghost(document, document.end).text == ""


def test_a_phrase_grows_while_it_stays_likely(tables_only):
    assert tables_only.ghost("the President of the Un").startswith("ited States")


def test_a_long_match_carries_a_phrase_on(writer_with):
    ghost = writer_with().ghost(SIGN_OFF * 2 + "With warm regards from the ")
    assert ghost == "Zorblax cluster operations team"


def test_a_common_phrase_is_finished(writer_with):
    assert writer_with().ghost("I will send it as soon ") == "as possible"


def test_one_setting_trades_eagerness_for_precision(writer_with):
    text = "We would like to thank everyone who has contributed to the development of this project"
    shown = []
    for confidence in (0.1, 0.5, 0.9, 1):
        writer = writer_with(learn=False, ghost_confidence=confidence)
        shown.append(sum(bool(writer.ghost(text[:end])) for end in range(len(text))))
    assert shown[0] > shown[1] > shown[2] > shown[3] == 0


@pytest.mark.parametrize(
    "typed", ["Thank ‸ you all", "Thank ‸ you.", "as soon ‸\nas possible", "in Los ‸ Angeles."]
)
def test_it_does_not_repeat_what_follows(every_key, typed):
    assert every_key.ghost(typed) == ""


@pytest.mark.parametrize("after", ["`make`", "— really", "(so)", '"that"', "[a](b.md)"])
def test_no_word_is_glued_onto_what_follows(every_key, after):
    assert every_key.ghost("Thank ‸.") == "you"
    assert every_key.ghost(f"Thank ‸{after}") == ""


def test_it_uses_the_writers_apostrophe(every_key):
    assert every_key.ghost("It’s odd that it doesn").startswith("’t")


def test_it_does_not_push_english_into_german(tables_only, writer_with):
    assert tables_only.ghost("We need more inf")
    assert tables_only.ghost(GERMAN + "Wir brauchen mehr inf") == ""
    assert writer_with().ghost(GERMAN + "Wir besprechen den Haus").startswith("halt")
    assert writer_with().words(GERMAN + "Heute ist die Si")[0] == "Sitzung"
