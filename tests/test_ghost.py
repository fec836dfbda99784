"""Ghost text."""

SIGN_OFF = "With warm regards from the Zorblax cluster operations team.\n\n"
GERMAN = (
    "Die Sitzung beginnt morgen um neun Uhr, und wir besprechen zuerst den Haushalt. "
    "Danach folgt der Bericht über die Arbeiten am neuen Gebäude, die noch nicht fertig sind.\n\n"
)


def test_a_likely_word_is_shown_with_no_trailing_space(tables_only):
    assert tables_only.ghost("Thank ") == "you"
    assert tables_only.ghost("on the other h") == "and"


def test_an_open_question_shows_nothing(tables_only):
    assert tables_only.ghost("I saw a ") == ""


def test_after_a_finished_word_it_begins_with_a_space(tables_only):
    assert tables_only.ghost("It was, according") == " to"


def test_a_phrase_grows_while_it_stays_likely(tables_only):
    assert tables_only.ghost("the President of the Un").startswith("ited States")


def test_a_long_match_carries_a_phrase_on(writer_with):
    ghost = writer_with().ghost(SIGN_OFF * 2 + "With warm regards from the ")
    assert ghost == "Zorblax cluster operations team"


def test_a_common_phrase_is_finished_once_the_writer_has_shown_which_way_it_goes(writer_with):
    assert writer_with().ghost("I will send it as soon ") == "as"
    text = "Please reply as soon as possible.\n\nI will send it as soon "
    assert writer_with().ghost(text) == "as possible"


def test_one_setting_trades_eagerness_for_precision(writer_with):
    text = "We would like to thank everyone who has contributed to the development of this project"
    shown = []
    for confidence in (0.1, 0.5, 0.9, 1):
        writer = writer_with(learn=False, ghost_confidence=confidence)
        shown.append(sum(bool(writer.ghost(text[:end])) for end in range(len(text))))
    assert shown[0] > shown[1] > shown[2] > shown[3] == 0


def test_it_does_not_repeat_the_word_that_follows(tables_only):
    assert tables_only.ghost("Thank ‸ you all") == ""


def test_it_uses_the_writers_apostrophe(tables_only):
    assert tables_only.ghost("It’s odd that it doesn").startswith("’t")


def test_it_does_not_push_english_into_german(tables_only, writer_with):
    assert tables_only.ghost("We need more inf")
    assert tables_only.ghost(GERMAN + "Wir brauchen mehr inf") == ""
    assert writer_with().ghost(GERMAN + "Wir besprechen den Haus").startswith("halt")
    assert writer_with().words(GERMAN + "Heute ist die Si")[0] == "Sitzung"
