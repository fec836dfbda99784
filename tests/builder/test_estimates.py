"""The numbers in a model."""

from dataclasses import replace

import numpy as np
import pytest

from foreword.text.tokens import SPECIAL_TOKENS
from foreword_builder.ngrams import write
from foreword_builder.ngrams.arpa import export_arpa
from foreword_builder.recipe import SMOOTHINGS, source_at
from tests.support.building import FIXTURES, Model, build_from, random_text

TINY = "a b c\na b d\nb c\n"
QUANTISED = 0.04  # half a step of the 7-bit codes, at these probabilities


def test_kneser_ney_worked_by_hand(tmp_path):
    model = Model(build_from(tmp_path, TINY, order=3))
    # So small a corpus takes the fixed discounts 0.5, 1 and 1.5. Continuation counts:
    # a 1, b 2, c 1, d 1, the end 2. That is 7, of which 3.5 is shared among all the tokens.
    even = 3.5 / (len(SPECIAL_TOKENS) + 4)
    a = c = (0.5 + even) / 7
    b = (1 + even) / 7
    assert model.score("c") == pytest.approx(c)
    assert model.score("b") == pytest.approx(b)
    # `b c` has two left neighbours and `b d` one, which frees 1.5 of 3.
    c_after_b = (2 - 1) / 3 + 0.5 * c
    # `<s> a` can have no left neighbour, so it keeps its count: 2, against 1 for `<s> b`.
    expected = {
        "b c": c_after_b,
        "<s> a": (2 - 1) / 3 + 0.5 * a,
        "a b c": (1 - 0.5) / 2 + 0.5 * c_after_b,
        "a b a": 0.5 * 0.5 * a,
        "d b c": c_after_b,
    }
    assert {ngram: model.score(ngram) for ngram in expected} == pytest.approx(expected, QUANTISED)


def test_katz_and_stupid_backoff_worked_by_hand(tmp_path):
    katz = Model(build_from(tmp_path, TINY, order=2, smoothing="katz"))
    assert katz.score("b c") == pytest.approx((2 - 0.5) / 3, QUANTISED)
    unseen_share = katz.score("a") / (1 - katz.score("c") - katz.score("d"))
    assert katz.score("b a") == pytest.approx(1 / 3 * unseen_share, QUANTISED)
    stupid = Model(build_from(tmp_path, TINY, order=3, smoothing="stupid-backoff"))
    assert stupid.score("a b c") == pytest.approx(1 / 2, QUANTISED)
    assert stupid.score("a b a") == pytest.approx(0.4 * 0.4 * stupid.score("a"))
    assert stupid.tables.distribution(np.array([stupid.tokens.index("b")])).sum() == pytest.approx(
        1
    )


@pytest.mark.parametrize("smoothing", ["kneser-ney", "katz"])
def test_every_context_sums_to_one_after_pruning(tmp_path, monkeypatch, smoothing):
    """This checks the values before quantisation, which has an error of its own."""
    levels = []
    prune = write.Pruner.prune

    def recording(pruner, shard, threshold):
        bigrams, slices = prune(pruner, shard, threshold)
        slices = list(slices)
        levels.extend([bigrams, *(level for levels in slices for level in levels)])
        return bigrams, iter(slices)

    monkeypatch.setattr(write.Pruner, "prune", recording)
    model = Model(build_from(tmp_path, random_text(3000), smoothing=smoothing, max_size=45_000))
    assert len(levels) == 3
    below = model.tables.unigrams[None].astype(float)
    for level in levels:
        counts, kept = level.counts, level.ngrams
        assert 0 < len(kept) < len(counts.tokens)
        table = below[counts.parents] * level.backoffs[:, None]
        table[counts.contexts[kept], counts.tokens[kept]] = level.probabilities(kept)
        assert table.sum(axis=1) == pytest.approx(1, abs=1e-4)
        below = table


@pytest.mark.parametrize("order", [2, 3, 4, 5])
@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_the_file_is_the_same_whatever_the_memory(tmp_path, order, smoothing):
    options = {"order": order, "smoothing": smoothing, "max_size": 60_000}
    (light := tmp_path / "light.txt").write_text(random_text(500, seed=1))
    sources = (random_text(2500), source_at(light, weight=0.3))
    roomy = build_from(tmp_path, *sources, **options).read_bytes()
    assert build_from(tmp_path, *sources, working_memory=300_000, **options).read_bytes() == roomy
    assert len(roomy) <= 60_000


def test_the_size_is_used_and_the_stored_scores_are_near_normal(tmp_path):
    path = build_from(tmp_path, random_text(5000), max_size=80_000)
    assert 76_000 < path.stat().st_size <= 80_000
    model = Model(path)
    for line in random_text(20).splitlines():
        history = [0, *map(model.tokens.index, line[:-1].split()[:3])]
        scores = np.array([model.tables.score(history, t) for t in range(len(model.tokens))])
        assert scores.sum() == pytest.approx(1, abs=0.05)
        assert model.tables.distribution(np.array(history)) == pytest.approx(
            scores / scores.sum(), 1e-4
        )


@pytest.mark.parametrize("order", [2, 3, 4])
def test_min_count_drops_a_rare_phrase_of_common_words(tmp_path, order):
    text = "we drink green tea\n" * 3 + "tea green drink we\n" * 2

    def stored_ngrams(min_count):
        path = build_from(tmp_path, text, order=order, min_count=min_count)
        return Model(path).file.facts["ngrams"]

    # Each line has six tokens with its two ends, and the two lines share no phrase.
    words, *phrases = stored_ngrams(min_count=2)
    assert phrases == [10, 8, 6][: order - 1]
    assert stored_ngrams(min_count=3) == [words, *[5, 4, 3][: order - 1]]


def test_weights_decide_between_sources(tmp_path):
    (tea := tmp_path / "tea.txt").write_text("we drink tea\n" * 10)
    (ale := tmp_path / "ale.txt").write_text("we drink ale\n" * 20)
    for weight, tea_wins in ((1, False), (5, True)):
        model = Model(build_from(tmp_path, replace(source_at(tea), weight=weight), ale))
        assert (model.score("<s> we drink tea") > model.score("<s> we drink ale")) == tea_wins


def test_a_paragraph_leans_towards_the_source_it_resembles(tmp_path, writer_with):
    sea = "At sea, it is all about the wind.\n" * 3000
    land = "On land, it is all about the soil.\n" * 3000
    writer = writer_with(model=str(build_from(tmp_path, sea, land)), learn=False)
    assert writer.words("At sea, it is all about the ")[0] == "wind"
    assert writer.words("On land, it is all about the ")[0] == "soil"


def test_arpa_gives_the_models_scores(tmp_path):
    model = Model(build_from(tmp_path, random_text(3000), max_size=45_000))
    export_arpa(model.file, tmp_path / "model.arpa")
    lines = (tmp_path / "model.arpa").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if "\t" in line]
    table = {tuple(r[1].split()): (float(r[0]), float(r[2]) if r[2:] else 0) for r in rows}
    assert sum(int(line.split("=")[1]) for line in lines if line.startswith("ngram")) == len(table)
    assert all(ngram[:-1] in table and ngram[1:] in table for ngram in table if len(ngram) > 1)

    def log_score(ngram):
        if ngram in table:
            return table[ngram][0]
        return table.get(ngram[:-1], (0, 0))[1] + log_score(ngram[1:])

    for line in random_text(100, seed=2).splitlines():
        words = ["<s>", *line[:-1].split(), ".", "</s>"]
        for end in range(2, len(words) + 1):
            ngram = tuple(words[:end][-4:])
            ours = model.score(" ".join(ngram).replace("</s>", "<s>"))
            assert 10 ** log_score(ngram) == pytest.approx(ours, 1e-3)


def test_a_model_of_format_1_still_opens_whole():
    """format-1.fwm was built from garden.txt's first five lines and the rest, as two sources.

    It must never be rebuilt."""
    model = Model(FIXTURES / "format-1.fwm")
    assert model.file.facts["sources"][0]["name"] == "spring.txt"
    assert "fuck" in " ".join(model.file.lexicon().blocklist)
    assert model.score("along the south wall") == pytest.approx(0.86978, 1e-4)
    assert model.score("the plum garlic") == pytest.approx(0.0010764, 1e-4)
    history = np.array([0, *map(model.tokens.index, ["plum", "jam", "and", "the"])])
    assert model.tables.distribution(history).max() == pytest.approx(0.088283, 1e-4)
