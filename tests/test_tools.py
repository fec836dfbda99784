"""`evaluate` and `report`."""

import json
import sys

import pytest

from tests.building import FIXTURES, babble, build_from, run, the_message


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
