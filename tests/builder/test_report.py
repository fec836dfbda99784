"""The `report` command, which describes a corpus."""

import json
import shlex
import sys

import pytest

from tests.support.building import error_message, json_output, random_text, run
from tests.support.writing import write


def test_report_worked_by_hand(tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    (folder / "a.txt").write_text("The red fox and the red hen.\n\nRed fox, red zinc\n")
    (folder / "empty.txt").write_text("")
    (words := tmp_path / "words").write_text("the\nred\nfox\nand\n")
    report = json_output("report", folder, "--dictionary", words, "--scratch", tmp_path)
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


def test_english_stop_words_include_contractions(tmp_path):
    corpus = write(tmp_path / "a.txt", "It isn’t the fox that you and I saw, and we don't mind.\n")
    report = json_output("report", corpus, "--scratch", tmp_path)
    assert [word for word, _ in report["cloud"]] == ["fox", "mind", "saw"]
    assert "English" in report["stop_words"]


def test_report_with_a_hunspell_dictionary(tmp_path):
    (corpus := tmp_path / "a.txt").write_text("London cats zinc")
    (dictionary := tmp_path / "en.dic").write_text("2\nLondon\ncat/S\n")
    command = ("report", corpus, "--dictionary", dictionary, "--scratch", tmp_path)
    assert "en.aff" in error_message(run("foreword-model", *command, "--json"))
    (tmp_path / "en.aff").write_text("SET UTF-8\nSFX S Y 1\nSFX S 0 s .\n")
    assert json_output(*command)["dictionary"]["commonest_missing"] == [["zinc", 1]]


@pytest.mark.parametrize(
    ("module", "package", "command", "extra"),
    [
        ("shiny", "foreword", ["demo"], "demo"),
        ("spylls", "foreword_builder", ["report", "a", "--json"], "report"),
        ("onnxruntime", "foreword", ["neural", "install"], "neural"),
    ],
)
def test_a_missing_extra_gives_the_install_command(module, package, command, extra):
    script = f"import sys; sys.modules['{module}'] = None; from {package}.cli import main; main()"
    assert f'pip install ".[{extra}]"' in error_message(run(sys.executable, "-c", script, *command))


def test_a_report_skips_what_build_skips_and_counts_no_code(tmp_path):
    write(tmp_path / "corpus" / "a.md", "One two.\n\n```\ncode\n```\n\n    more\n\nThree.\n")
    write(tmp_path / "corpus" / "b.txt.gz", "not gzip")
    result = run("foreword-model", "report", tmp_path / "corpus", "--json", "--scratch", tmp_path)
    assert "b.txt.gz" in result.stderr
    assert json.loads(result.stdout)["sources"][0]["lines"] == 2


def test_sources_of_one_name_are_told_apart(tmp_path):
    paths = [write(tmp_path / folder / "old" / "notes.txt") for folder in ("home", "work")]
    assert run("foreword-model", "build", *paths, "-o", tmp_path / "m").returncode == 0
    in_report = json_output("report", *paths, "--scratch", tmp_path)["sources"]
    assert [s["name"] for s in in_report] == ["home/old/notes.txt", "work/old/notes.txt"]
    in_model = json_output("info", tmp_path / "m")["sources"]
    assert [s["name"] for s in in_model] == ["notes.txt (1)", "notes.txt (2)"]


def test_build_takes_the_weight_that_the_report_advises(tmp_path):
    for name, lines in (("a.txt", 9), ("b.txt", 9), ("old news/c.txt", 90)):
        write(tmp_path / "corpus" / name, random_text(lines))
    (advice,) = (a for a in json_output("report", tmp_path / "corpus")["advice"] if "--weight" in a)
    for weight in (shlex.split(advice)[-1], "old news=0.3"):
        run(
            "foreword-model", "build", tmp_path / "corpus", "-o", tmp_path / "m", "--weight", weight
        )
        sources = json_output("info", tmp_path / "m")["sources"]
        assert [(s["name"], s["weight"]) for s in sources] == [("corpus", 1), ("old news", 0.3)]
        (tmp_path / "m").unlink()


def test_a_samples_advice_is_for_the_whole_text(tmp_path):
    corpus = write(tmp_path / "a.txt", "one two three four five six seven eight\n" * 200_000)
    advice = " ".join(
        json_output("report", corpus, "--sample", 0.05, "--scratch", tmp_path)["advice"]
    )
    assert "about 1," in advice
    assert "Under a million" not in advice
