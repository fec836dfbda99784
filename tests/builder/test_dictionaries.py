"""The builder's use of dictionaries: weeding out misspellings, and pairing varieties."""

import pytest

from tests.support.building import Model, build_from, error_message, run
from tests.support.writing import write

CORPUS = (
    "Die Regierung hat das beschlossen.\n" * 100
    + "Die Regirung hat das beschlossen.\n" * 2
    + "Das Onboarding hat begonnen, und das repo steht.\n" * 2
)
WORDS = "die Regierung hat das beschlossen begonnen und steht".replace(" ", "\n")


def test_a_dictionary_rejects_a_typo_and_keeps_jargon(tmp_path):
    corpus = CORPUS.replace("Regi", "regi")
    assert "regirung" in Model(build_from(tmp_path, corpus)).tokens
    words = write(tmp_path / "words.lst", WORDS)
    write(tmp_path / "a.txt", corpus)
    output = tmp_path / "b.fwm"
    run("foreword-model", "build", tmp_path / "a.txt", "--dictionary", words, "-o", output)
    tokens = Model(output).tokens
    assert "regirung" not in tokens
    assert {"regierung", "Onboarding", "repo"} <= set(tokens)


def test_a_word_that_the_dictionary_lists_stays_however_rare(tmp_path):
    words = write(tmp_path / "words.lst", f"{WORDS}\nregirung")
    model = build_from(tmp_path, CORPUS.replace("Regi", "regi"), dictionary=(words,))
    assert "regirung" in Model(model).tokens


def test_an_english_corpus_is_checked_against_the_bundled_vocabulary(tmp_path):
    text = "It is the government of the day.\n" * 50 + "It is the goverment of Zorblaxia.\n"
    tokens = Model(build_from(tmp_path, text)).tokens
    assert "goverment" not in tokens
    assert "Zorblaxia" in tokens


def test_a_dictionary_rejects_careless_capitalisation(tmp_path):
    text = "Wir fahren nach Berlin mit GitHub.\n" * 20 + "Wir fahren nach berlin mit Github.\n" * 5
    careless, correct = {"berlin", "Github"}, {"Berlin", "GitHub"}
    assert careless | correct <= set(Model(build_from(tmp_path, text)).tokens)
    words = write(tmp_path / "words.lst", "wir fahren nach mit Berlin GitHub")
    tokens = set(Model(build_from(tmp_path, text, dictionary=(words,))).tokens)
    assert tokens & (careless | correct) == correct


def test_two_word_lists_give_the_model_both_spellings(tmp_path, writer_with):
    american = ["color", "honor", "labor", "humor", "harbor", "the", "of", "it", "is"]
    british = [word.replace("or", "our") for word in american]
    lists = {
        name: write(tmp_path / f"{name}.lst", "\n".join(words))
        for name, words in (("american", american), ("british", british))
    }
    model = build_from(tmp_path, "It is the color of the harbor.\n" * 5, **lists)
    writer = writer_with(model=str(model))
    assert writer.words("It is the color of the h")[0] == "harbor"
    assert writer.words("It is the colour of the h")[0] == "harbour"


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--dictionary", "a.dic"], "a.aff"), (["--american", "a.dic"], "british")],
)
def test_half_a_dictionary_gives_one_message(tmp_path, options, cause):
    write(tmp_path / "a.dic", "1\nword")
    write(tmp_path / "a.txt")
    result = run("foreword-model", "build", "a.txt", "-o", "a.fwm", *options, cwd=tmp_path)
    assert cause in error_message(result)
