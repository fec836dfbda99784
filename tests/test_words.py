"""What the list offers, with the bundled model."""

import unicodedata

import pytest

from foreword.text.syntaxes import PLAIN


@pytest.mark.parametrize(
    ("typed", "accepted"),
    [
        ("Thank ", "Thank you"),
        ("Thank y", "Thank you"),
        ("one of the mo", "one of the most"),
        ("Bec", "Because"),
        ("it is very IMPOR", "it is very IMPORTANT"),
        ("I live in New ", "I live in New York"),
        ("it doesn", "it doesn't"),
        ("I didn’", "I didn’t"),
        ("It’s odd. I didn", "It’s odd. I didn’t"),
        ("I didn‸\n\nIt’s odd.", "I didn’t\n\nIt’s odd."),
        ("It’s odd. I didn'", "It’s odd. I didn't"),
        ("a well-kn", "a well-known"),
        ("(Thank y‸) and so on", "(Thank you) and so on"),
        ("Thank\n", "Thank\nyou"),
        ("Thank\r\n", "Thank\r\nyou"),
        ("It was a day. " * 80 + "Thank\n", "It was a day. " * 80 + "Thank\nyou"),
        ("> Thank\n> ", "> Thank\n> you"),
        ("- Thank\n  ", "- Thank\n  you"),
        ("**Thank** ", "**Thank** you"),
        ("**Thank ", "**Thank you"),
        ("[Thank](a.md) ", "[Thank](a.md) you"),
        ("[Thank][ref] ", "[Thank][ref] you"),
        ("<b>Thank</b> ", "<b>Thank</b> you"),
        ("definat", "definitely"),
        ("It is Definat", "It is Definitely"),
        ("we put it on Gith", "we put it on Github"),
        ("we put it on GitH", "we put it on GitHub"),
    ],
)
def test_first_suggestion(tables_only, typed, accepted):
    assert tables_only.accept(typed) == accepted


@pytest.mark.parametrize("typed", ["Thank\n\n", "# Thank\n", "- Thank\n- ", "1. Thank\n2. "])
def test_a_new_block_starts_afresh(tables_only, typed):
    assert tables_only.words(typed) == tables_only.words("")


def test_words_around_code_are_not_adjacent(tables_only):
    assert tables_only.words("Thank `x` ")[0] != "you"


def test_an_unseen_context_gives_common_words(tables_only):
    words = tables_only.words("zorp blint ")
    assert len(words) == 5
    assert "and" in words


@pytest.mark.parametrize("typed", ["Done. ", "Really? ", 'He said "no." ', "", "Done.\n"])
def test_capitals_open_a_sentence(tables_only, typed):
    words = tables_only.words(typed)
    assert len(set(words)) == 5
    assert all(word[0].isupper() for word in words)


@pytest.mark.parametrize("typed", ["fruit, e.g. ", "that is, i.e. ", "cats vs. "])
def test_an_abbreviation_does_not_end_a_sentence(tables_only, typed):
    assert "the" in tables_only.words(typed)


@pytest.mark.parametrize("typed", ["Thank ", "Bec", "I didn’"])
def test_each_word_is_listed_once(tables_only, typed):
    words = [word.lower().replace("’", "'") for word in tables_only.words(typed)]
    assert len(set(words)) == len(words) > 0


def test_natural_case(writer_with):
    words = writer_with(learn=False, max_suggestions=50).words("and then ")
    assert "I" in words
    assert "i" not in words


@pytest.mark.parametrize("typed", ["pre‸diction", "don‸'t", "Thank ‸you", "b‸2"])
def test_nothing_inside_a_word(tables_only, typed):
    assert tables_only.words(typed) == []
    assert tables_only.ghost(typed) == ""


@pytest.mark.parametrize("word", ["because", "Because", "the", "THE"])
def test_no_item_only_repeats_the_word(tables_only, word):
    assert word.lower() not in map(str.lower, tables_only.words(word))


@pytest.mark.parametrize(
    ("typed", "slip"),
    [("it doesn", "doesnt"), ("it doe", "doesn"), ("I recie", "recieve"), ("a sep", "seperate")],
)
def test_the_corpus_misspellings_are_not_offered(writer_with, typed, slip):
    words = writer_with(learn=False, max_suggestions=50).words(typed)
    assert words
    assert slip not in words


def test_accents_come_after_exact_matches(writer_with):
    words = writer_with().words("A memória falha. Boa memória. My memo")
    assert words[-1] == "memória"
    assert words[0].startswith("memo")


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(("word", "prefix"), [("uống", "uố"), ("привет", "при"), ("हिन्दी", "हि")])
def test_any_script(writer_with, word, prefix, form):
    typed = unicodedata.normalize(form, f"so {word} and {prefix}")
    accepted = writer_with().accept(typed)
    assert accepted.startswith(typed)
    assert unicodedata.normalize("NFC", accepted) == f"so {word} and {word}"


@pytest.mark.parametrize("typed", ["what the fuc", "FUCKI", "oh shi", "son of a bitc", "a nigg"])
def test_profanity_is_never_offered_even_if_the_writer_uses_it(writer_with, typed):
    written = "What the fuck, oh shit, son of a bitch, fucking shit's end. " * 3
    offered = " ".join(writer_with(max_suggestions=50).words(written + typed)).lower()
    assert not any(word in offered for word in ("fuck", "shit", "bitch", "nigger", "nigga"))


def test_innocent_words_are_unaffected(writer_with):
    writer = writer_with()
    assert "class" in writer.words("the first cla")
    assert "Scunthorpe" in writer.words("We met in Scunthorpe. In Scun")


def test_blocked_and_allowed_words(writer_with):
    assert "you" not in writer_with(blocked_words=("You",)).words("Thank ")
    assert writer_with(blocked_words=("you",)).ghost("Thank ") == ""
    assert "damn" in writer_with(allowed_words=("damn",)).words("I don't give a da")


def test_plain_text_may_be_indented(tables_only):
    assert tables_only.words("Title\n~~~~~\n\n      Thank ", syntax=PLAIN)[0] == "you"
