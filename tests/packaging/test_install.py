"""Installed away from the checkout, and the guide run as written."""

import os
import re
import shutil
import sys
import venv
from pathlib import Path

import pytest

from tests.support.building import FIXTURES, run
from tests.support.client import Client

ROOT = Path(__file__).parents[2]


@pytest.mark.network
def test_a_wheel_and_a_git_url_bring_the_model(tmp_path):
    venv.create(tmp_path / "venv", with_pip=True)
    programs = tmp_path / "venv" / "bin"
    assert (
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, "-w", tmp_path).returncode == 0
    )
    for source in (next(tmp_path.glob("*.whl")), f"git+{ROOT.as_uri()}"):
        installed = run(programs / "pip", "install", source)
        assert installed.returncode == 0, installed.stderr
        assert (
            run(programs / "foreword", "predict", "Thank", "-n", 1, cwd=tmp_path).stdout == "you\n"
        )
        assert str(tmp_path) in run(programs / "foreword-model", "info").stdout
        assert run(programs / "pip", "uninstall", "-y", "foreword").returncode == 0


def test_the_guide_leads_from_a_folder_to_a_model_in_the_editor(tmp_path):
    guide = (ROOT / "docs" / "your-own-model.md").read_text("utf-8")
    (tmp_path / "writing").mkdir()
    for number in range(12):
        shutil.copy(FIXTURES / "garden.txt", tmp_path / "writing" / f"{number}.txt")
    shutil.copy(FIXTURES / "garden.txt", tmp_path / "recent.txt")
    home = {**os.environ, "HOME": str(tmp_path)}
    commands = re.findall(r"^foreword(?! demo).*", guide, re.MULTILINE)
    assert len(commands) >= 4
    for command in commands:
        result = run("sh", "-c", command, cwd=tmp_path, env=home)
        assert result.returncode == 0, result.stderr
    with Client(env=home) as client:
        client.start({"model": re.search(r'"foreword.model": "(.*)"', guide)[1]})
        client.open("along the south ")
        assert (client.labels(0, 16)[0], client.messages) == ("wall", [])
