"""The Python interface, and `foreword predict` on top of it."""

import doctest
import shutil
import sys
from pathlib import Path

import psutil
import pytest

import foreword
from tests.support.building import FIXTURES, error_message, run
from tests.support.writing import write

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_documented_examples(tmp_path, monkeypatch):
    write(tmp_path / "notes" / "monday.md")
    shutil.copy(FIXTURES / "format-1.fwm", tmp_path / "garden.fwm")
    monkeypatch.chdir(tmp_path)
    page = PAGE.read_text("utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, PAGE.name, None, 0)
    for result in (doctest.DocTestRunner().run(examples), doctest.testmod(foreword)):
        assert result.attempted
        assert not result.failed


def test_importing_loads_no_model_and_no_protocol():
    script = "import foreword, sys; print({'numpy', 'pygls', 'foreword.engine'} & set(sys.modules))"
    assert run(sys.executable, "-c", script).stdout == "set()\n"


SCRIPT = """
import asyncio, foreword
print("started")
async def cell():  # a notebook runs each cell inside an event loop
    return foreword.Foreword(learn_from="notes").complete("Ask Zorb")[0].text
print(asyncio.run(cell()))
"""


@pytest.mark.parametrize("source", ["script.py", "-"])
def test_a_script_needs_no_main_guard(tmp_path, source):
    write(tmp_path / "notes" / "a.md")
    write(tmp_path / "script.py", SCRIPT)
    result = run(sys.executable, source, input=SCRIPT, cwd=tmp_path, timeout=60)
    assert (result.stdout, result.stderr) == ("started\nZorblax\n", "")


def test_earlier_calls_do_not_change_an_answer():
    text = "We sow beans along the wall and we sow peas along the"
    first = foreword.predict(text)
    for end in range(len(text)):
        foreword.complete(text[:end])
    assert foreword.predict(text) == first


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"model": "missing.fwm"}, "No such file"),
        ({"learn_from": ["missing"]}, "not a folder"),
        ({"exclude": [3]}, "exclude must be"),
        ({"max_suggestions": 0}, "max_suggestions must be"),
        ({"spelling": "welsh"}, "spelling must be"),
    ],
)
def test_a_bad_setting_raises(settings, cause):
    with pytest.raises(foreword.ForewordError, match=cause):
        foreword.Foreword(**settings)


def test_a_missing_network_warns_and_the_tables_carry_on(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path))
    with pytest.warns(foreword.ForewordWarning, match="not installed"):
        assert foreword.Foreword(neural=True).predict("Thank")[0].text == "you"


def test_closing_stops_its_processes_and_skipped_files_warn(tmp_path):
    (tmp_path / "binary.txt").write_bytes(bytes(range(32)) * 9)
    with pytest.warns(foreword.ForewordWarning, match="binary.txt"):
        predictor = foreword.Foreword(learn_from=tmp_path)
    running = set(psutil.Process().children())
    predictor.close()
    assert len(running - set(psutil.Process().children())) == 1
    with pytest.raises(foreword.ForewordError, match="closed"):
        predictor.predict("Thank")


def test_the_command_reads_standard_input_and_learns_from_folders(tmp_path):
    write(tmp_path / "a.md")
    command = ("foreword", "predict", "-n", 1, "--learn-from", tmp_path)
    assert run(*command, input="About the Zorblax\n").stdout == "cluster\n"
    assert run(*command, "--complete", "-", input="\ufeffAsk Zorb\r\n").stdout == "Zorblax\n"
    assert "not a folder" in error_message(run(*command, "--learn-from", "missing", "Thank"))
