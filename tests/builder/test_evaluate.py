"""The `evaluate` command, and scoring a build on held-out text."""

import pytest

from foreword_builder.corpus.holdout import files_to_hold_out
from foreword_builder.recipe import Recipe, source_at
from tests.support.building import FIXTURES, build_from, json_output, random_text, run
from tests.support.writing import write


def test_evaluate_worked_by_hand(tmp_path):
    model = build_from(tmp_path, "Red green blue\n" * 9)
    (text := tmp_path / "typed.txt").write_text("Red green blue pink")
    (column,) = json_output("evaluate", text, "--model", model, "--no-learn")
    # Three words take one key each and `pink ` takes five, of 4 + 6 + 5 + 5.
    values = {name: column[name]["value"] for name in ("top1", "top3", "savings", "unknown")}
    assert values == {"top1": 75, "top3": 75, "savings": 60, "unknown": 25}
    # One ghost text, `ed green blue`, is taken: 12 of 20 keys, for one glance in four words.
    fluent = [round(column[name]["value"]) for name in ("saved", "glances", "taken")]
    assert fluent == [60, 25, 100]
    assert 1 < column["perplexity"]["value"] < 1.3
    assert column["top1"]["interval"] is None
    assert column["file_mb"] == round(model.stat().st_size / 1e6, 2)


def test_evaluate_compares_models_with_and_without_learning(tmp_path):
    own = build_from(tmp_path, random_text(3000))
    (text := tmp_path / "typed.txt").write_text(random_text(300, seed=1).replace("\n", "\n\n"))
    models = ("--model", own, "--model", FIXTURES / "format-1.fwm")
    fitting, _, alien, learned = json_output("evaluate", text, *models, "--words", 600)
    assert fitting["words"] == 600
    assert fitting["savings"]["value"] > learned["savings"]["value"] > alien["savings"]["value"]
    low, high = fitting["top3"]["interval"]
    assert low < fitting["top3"]["value"] < high


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_holdout_keeps_whole_documents_or_lines_out(tmp_path, gap):
    names = [a + b + "zz" for a in "bcdfghjklm" for b in "aeiouy"]
    lines = 3 if gap == "\n\n" else 1
    (corpus := tmp_path / "a.txt").write_text(gap.join("\n".join([n] * lines) for n in names))
    result = run("foreword-model", "build", corpus, "-o", tmp_path / "m", "--holdout", 0.3)
    table = {line[:22].strip(): line[22:].split() for line in result.stdout.splitlines()}
    held = int(table["Words typed"][0])
    assert table["Unknown words, %"][0] == "100.0"
    assert 0 < held < 30 * lines
    assert json_output("info", tmp_path / "m")["sources"][0]["words"] == 60 * lines - held


def test_holdout_keeps_whole_files_out_when_there_are_enough(tmp_path):
    for letter in "bcdfghjklm":
        write(tmp_path / "corpus" / f"{letter}.txt", f"We saw {letter}azz there.\n\n" * 20)
    command = ("build", tmp_path / "corpus", "-o", tmp_path / "m", "--holdout", 0.2)
    result = run("foreword-model", *command)
    table = {line[:22].strip(): line[22:].split() for line in result.stdout.splitlines()}
    assert "2 of 10 files" in result.stderr
    assert (table["Words typed"][0], table["Unknown words, %"][0]) == ("160", "25.0")


def test_holdout_never_takes_all_of_a_file_that_was_named_beside_a_folder(tmp_path):
    folder = [write(tmp_path / "folder" / f"{number}.txt") for number in range(4)]
    mine = write(tmp_path / "mine.txt")
    sources = (source_at(tmp_path / "folder"), source_at(mine))
    recipes = [Recipe(sources, holdout=0.2, seed=seed) for seed in range(30)]
    held = set().union(*(files_to_hold_out([folder, [mine]], r, print) for r in recipes))
    assert held == set(folder)
