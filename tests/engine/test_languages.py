"""Several models at once, and a language that none covers."""

from functools import partial

import pytest

import foreword
from foreword.engine import pipeline
from foreword.settings import Settings
from foreword.stages.neural.stage import NeuralStage
from tests.support.building import build_from
from tests.support.fake_network import open_fake_predictor
from tests.support.writing import write

GERMAN = (
    "Die Sitzung beginnt morgen um neun Uhr, und wir besprechen zuerst den Haushalt.\n"
    "Ich weiß noch nicht, welche Unterlagen wir für die Sitzung brauchen.\n"
    "Vielen Dank für die Nachricht, und bitte gib mir Bescheid.\n"
)
ENGLISH = "Thank you for the message. We will talk about the budget in the morning.\n\n"


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    return str(build_from(tmp_path_factory.mktemp("german"), GERMAN * 20))


@pytest.mark.parametrize("learn", [True, False])
@pytest.mark.parametrize("above", ["", ENGLISH, GERMAN + "\n"], ids=["top", "english", "german"])
def test_each_paragraph_gets_the_model_that_fits(writer_with, german, above, learn):
    writer = writer_with(model=(german, ""), learn=learn)
    assert writer.words(f"{above}Please let me ")[0] == "know"
    assert writer.words(f"{above}Bitte gib mir ")[0] == "Bescheid"


def test_the_models_share_what_is_learned(writer_with, german, tmp_path):
    write(tmp_path / "a.md")
    writer = writer_with(tmp_path, model=("", german))
    assert writer.words("Please ask about Zor")[0] == "Zorblax"
    assert writer.words("Wir besprechen zuerst Zor")[0] == "Zorblax"


def test_a_bad_model_in_the_list_leaves_the_others(writer_with, german):
    writer = writer_with()
    settings, problems = Settings().updated({"model": ["missing.fwm", german]})
    writer.engine.configure(settings, [])
    assert not problems
    assert "missing.fwm" in writer.warnings[0]
    assert writer.words("Bitte gib mir ")[0] == "Bescheid"
    assert "list of paths" in Settings().updated({"model": [3]})[1][0]


def test_from_python(german):
    with foreword.Foreword(model=["", german]) as both:
        assert [both.predict(t)[0].text for t in ("Let me", "Vielen")] == ["know", "Dank"]


@pytest.mark.parametrize(
    "typed",
    ["Ich weiß noch nicht, welc", "Das ist also die Frage, in welc", "Je ne sais pas si inf"],
)
@pytest.mark.parametrize("above", ["", ENGLISH])
def test_ghost_text_stays_out_of_a_language_that_no_model_covers(writer_with, above, typed):
    assert writer_with().ghost(above + typed) == ""


def test_english_is_back_within_a_few_words_and_names_do_not_end_it(tables_only):
    assert tables_only.ghost(f"{GERMAN}\nWe need more inf") == "ormation"
    assert tables_only.ghost("Zorblax, Quuxley, Grobnitz and Oyelaran need more inf") == "ormation"


def test_the_network_stays_out_of_other_languages(writer_with, german, monkeypatch):
    stage = partial(NeuralStage, open_predictor=open_fake_predictor)
    monkeypatch.setattr(pipeline, "NeuralStage", stage)
    for model in (("", german), ""):
        writer = writer_with(model=model, neural=True)
        assert writer.words("We saw the ")[0] == "zebra"
        assert "zebra" not in writer.words(f"{GERMAN}Wir brauchen the ")
