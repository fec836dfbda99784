"""`evaluate` and `report`."""

import json
import shlex
import sys
from types import SimpleNamespace

import pytest

from foreword.errors import ForewordError
from foreword_builder.corpus.holdout import files_to_hold_out
from foreword_builder.recipe import Recipe, source_at
from tests.support.building import FIXTURES, babble, build_from, run, the_message
from tests.support.writing import write


def figures(*arguments):
    result = run("foreword-model", *arguments, "--json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_evaluate_worked_by_hand(tmp_path):
    model = build_from(tmp_path, "Red green blue\n" * 9)
    (text := tmp_path / "typed.txt").write_text("Red green blue pink")
    (column,) = figures("evaluate", text, "--model", model, "--no-learn")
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
    own = build_from(tmp_path, babble(3000))
    (text := tmp_path / "typed.txt").write_text(babble(300, seed=1).replace("\n", "\n\n"))
    models = ("--model", own, "--model", FIXTURES / "format-1.fwm")
    fitting, _, alien, learned = figures("evaluate", text, *models, "--words", 600)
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
    assert figures("info", tmp_path / "m")["sources"][0]["words"] == 60 * lines - held


def test_report_worked_by_hand(tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    (folder / "a.txt").write_text("The red fox and the red hen.\n\nRed fox, red zinc\n")
    (folder / "empty.txt").write_text("")
    (words := tmp_path / "words").write_text("the\nred\nfox\nand\n")
    report = figures("report", folder, "--dictionary", words, "--scratch", tmp_path)
    source, empty = report["sources"]
    assert [source[key] for key in ("lines", "words", "characters", "longest_line")] == [
        2,
        11,
        45,
        28,
    ]
    assert source["line_lengths"][-1] == {"from": 16, "to": 31, "lines": 2}
    assert empty["words_a_line"] is None
    assert report["top"]["with_stop_words"]["1"][:3] == [["red", 4], ["fox", 2], ["the", 2]]
    assert report["top"]["with_stop_words"]["3"][0] == ["and the red", 1]
    without = report["top"]["without_stop_words"]
    assert (without["2"], without["3"]) == ([["red fox", 2], ["red hen", 1], ["red zinc", 1]], [])
    assert report["words_to_cover"]["50"] == 2
    assert report["dictionary"]["missing_distinct"] == pytest.approx(2 / 6)
    assert report["dictionary"]["missing_running"] == pytest.approx(2 / 11)


def test_report_with_a_hunspell_dictionary(tmp_path):
    (corpus := tmp_path / "a.txt").write_text("London cats zinc")
    (dictionary := tmp_path / "en.dic").write_text("2\nLondon\ncat/S\n")
    command = ("report", corpus, "--dictionary", dictionary, "--scratch", tmp_path)
    assert "en.aff" in the_message(run("foreword-model", *command, "--json"))
    (tmp_path / "en.aff").write_text("SET UTF-8\nSFX S Y 1\nSFX S 0 s .\n")
    assert figures(*command)["dictionary"]["commonest_missing"] == [["zinc", 1]]


@pytest.mark.parametrize(
    ("module", "package", "command", "extra"),
    [
        ("shiny", "foreword", ["demo"], "demo"),
        ("wordcloud", "foreword_builder", ["report", "a", "--json"], "report"),
        ("onnxruntime", "foreword", ["neural", "install"], "neural"),
    ],
)
def test_a_missing_extra_gives_the_install_command(module, package, command, extra):
    script = f"import sys; sys.modules['{module}'] = None; from {package}.cli import main; main()"
    assert f'pip install ".[{extra}]"' in the_message(run(sys.executable, "-c", script, *command))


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


def test_a_report_skips_what_build_skips_and_counts_no_code(tmp_path):
    write(tmp_path / "corpus" / "a.md", "One two.\n\n```\ncode\n```\n\n    more\n\nThree.\n")
    write(tmp_path / "corpus" / "b.txt.gz", "not gzip")
    result = run("foreword-model", "report", tmp_path / "corpus", "--json", "--scratch", tmp_path)
    assert "b.txt.gz" in result.stderr
    assert json.loads(result.stdout)["sources"][0]["lines"] == 2


def test_sources_of_one_name_are_told_apart(tmp_path):
    paths = [write(tmp_path / folder / "old" / "notes.txt") for folder in ("home", "work")]
    assert run("foreword-model", "build", *paths, "-o", tmp_path / "m").returncode == 0
    in_report = figures("report", *paths, "--scratch", tmp_path)["sources"]
    assert [s["name"] for s in in_report] == ["home/old/notes.txt", "work/old/notes.txt"]
    in_model = figures("info", tmp_path / "m")["sources"]
    assert [s["name"] for s in in_model] == ["notes.txt (1)", "notes.txt (2)"]


def test_build_takes_the_weight_that_the_report_advises(tmp_path):
    for name, lines in (("a.txt", 9), ("b.txt", 9), ("old news/c.txt", 90)):
        write(tmp_path / "corpus" / name, babble(lines))
    (advice,) = (a for a in figures("report", tmp_path / "corpus")["advice"] if "--weight" in a)
    for weight in (shlex.split(advice)[-1], "old news=0.3"):
        run(
            "foreword-model", "build", tmp_path / "corpus", "-o", tmp_path / "m", "--weight", weight
        )
        sources = figures("info", tmp_path / "m")["sources"]
        assert [(s["name"], s["weight"]) for s in sources] == [("corpus", 1), ("old news", 0.3)]
        (tmp_path / "m").unlink()


def test_a_samples_advice_is_for_the_whole_text(tmp_path):
    corpus = write(tmp_path / "a.txt", "one two three four five six seven eight\n" * 200_000)
    advice = " ".join(figures("report", corpus, "--sample", 0.05, "--scratch", tmp_path)["advice"])
    assert "about 1," in advice
    assert "Under a million" not in advice


def test_too_little_room_is_found_before_the_work_begins(tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=1000))
    with pytest.raises(ForewordError, match="--scratch"):
        build_from(tmp_path, babble(100))
