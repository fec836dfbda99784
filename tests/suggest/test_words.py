"""What the list offers, with the bundled model."""

import unicodedata

import pytest

from foreword.text.syntaxes import PLAIN
from tests.support.writing import write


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
        ("we put it on Gith", "we put it on GitHub"),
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
    assert writer_with().ghost("I look for") != ""
    assert writer_with(blocked_words=("forward",)).ghost("I look for") == ""
    assert "damn" in writer_with(allowed_words=("damn",)).words("I don't give a da")


def test_plain_text_may_be_indented(tables_only):
    assert tables_only.words("Title\n~~~~~\n\n      Thank ", syntax=PLAIN)[0] == "you"


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("It needs read/wri", "write"),
        ("Ask him/he", "her"),
        ("It is a cost-effective way.\n\nIt is cos", "cost-effective"),
        ("It is a hand-me-down coat, and it is han", "hand-me-down"),
        ("We saw Zorblax's house today.\n\nAsk Zor", "Zorblax"),
        ("We saw Zorblax at home today.\n\nIt is Zorblax'", "Zorblax's"),
        ("We saw Zorblax at home today.\n\nIt is Zorblax’", "Zorblax’s"),
        ("Nous aimons cette organisation ici.\n\nVoici l'orga", "l'organisation"),
        ("L'université est fermée ce matin.\n\nUne univ", "université"),
        ("We met Łukasz in the hall.\n\nAsk Luka", "Łukasz"),
        ("We met Søren in the hall.\n\nAsk Sor", "Søren"),
        ("We met Đorđe in the hall.\n\nAsk Dord", "Đorđe"),
        ("Wir wohnen in der Goethestraße am Park.\n\nIn der Goethestrass", "Goethestraße"),
    ],
)
def test_words_in_parts_and_other_letters(writer_with, typed, word):
    assert word in writer_with().words(typed)


@pytest.mark.parametrize("typed", ["see src/ma", "see a.b/c", "see usr/lo", "see qzx/wri", "a /ho"])
def test_a_path_is_no_pair_of_alternatives(tables_only, typed):
    assert tables_only.words(typed) == []


@pytest.mark.parametrize("typed", ["the word 'it'", "‘thank you’", "he said 'we don'"])
def test_a_closing_quote_is_not_an_apostrophe(writer_with, typed):
    writer = writer_with(short_completions=True)
    assert writer.words(typed, invoked=False) == []
    assert writer.ghost(typed) == ""


@pytest.mark.parametrize("typed", ["It costs approx. ", "Smith et al. ", "pears, etc. ", "“Who?” "])
def test_a_sentence_may_go_on_after_an_abbreviation_or_dialogue(tables_only, typed):
    assert any(word.islower() for word in tables_only.words(typed)[:3])


def test_text_in_capitals_goes_on_in_capitals(tables_only):
    assert all(word.isupper() for word in tables_only.words("PLEASE DO NOT "))
    assert tables_only.words("THANK YOU VERY ")[0] == "MUCH"
    assert tables_only.words("We use the HTTP API ")[0].islower()


@pytest.mark.parametrize("term", ["k8s", "IPv6", "B2B"])
def test_a_term_with_digits_is_offered_after_three_sentences(writer_with, tmp_path, term):
    sentence = f"We moved all of it to {term} last week.\n\n"
    begun = f"We moved all of it to {term[0]}"
    assert term not in writer_with().words(sentence * 2 + begun)
    assert term in writer_with().words(sentence * 3 + begun)
    write(tmp_path / "a.md", sentence * 3)
    assert term in writer_with(tmp_path).words(begun)


def test_blocking_a_compound_blocks_it_and_not_its_parts(writer_with):
    writer = writer_with(blocked_words=("well-known",), short_completions=True)
    above = "It is a well-known fact.\n\n" * 3
    assert "known" not in writer.words(f"{above}It is a well-kn")
    assert "well-known" not in writer.words(f"{above}It is a wel")
    assert "known" not in writer.ghost(f"{above}It is a well-")
    assert writer.words("It is not kn")[0] == "known"


def test_blocking_a_word_blocks_its_possessive_but_no_contraction(writer_with):
    writer = writer_with(blocked_words=("won", "Google"))
    assert "won't" in writer.words("I wo")
    assert "won" not in writer.words("They have wo")
    assert not {"Google", "Google's"} & set(writer.words("It is Googl"))


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("We met Zorblax. Ask Zorblax", "Zorblaxs"),
        ("We met Quuxles. Ask Quuxles'", "Quuxles's"),
        ("Ask Won'", "Won's"),
        ("Ask O'", "O's"),
    ],
)
def test_a_possessive_is_invented_only_where_nothing_else_fits(learning, text, wrong):
    assert wrong not in learning.words(text)[:5]


def test_an_affix_is_offered_only_once_it_is_begun(learning):
    used_twice = "It is a non-profit. It is a non-starter. It is a "
    assert "non" not in learning.words(used_twice)
    assert "non" in learning.words(f"{used_twice}no")


def test_the_writers_own_name_is_offered_without_its_capital_being_typed(learning):
    assert learning.words("We met Zorblax on Monday. Ask zorb")[0] == "Zorblax"
