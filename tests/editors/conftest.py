import json
import subprocess
from functools import partial

import pytest

from tests.editors.neovim import Neovim
from tests.editors.other_provider import add_other_provider
from tests.editors.terminal import Terminal
from tests.editors.vscode import open_vscode, write_settings


@pytest.fixture
def terminal(tmp_path_factory):
    # A short name, because the path of tmux's socket is limited to about 100 bytes.
    terminal = Terminal(tmp_path_factory.mktemp("home"))
    yield terminal
    terminal.close()


@pytest.fixture(params=["nvim", "nvim-0.11"])
def start_neovim(terminal, request):
    return partial(Neovim, terminal, request.param)


@pytest.fixture(scope="module")
def window(tmp_path_factory):
    home = tmp_path_factory.mktemp("vscode")
    subprocess.run(["git", "init", "--quiet", home / "notes"], check=True)
    (home / "notes/closed.md").write_text("We moved the Zorblax cluster on Monday.\n\n" * 3)
    # Each would break other tests, if a trusted repository could set it.
    write_settings(
        home / "notes/.vscode/settings.json",
        {
            "foreword.serverPath": "/nonexistent/foreword",
            "foreword.model": "/nonexistent/model.fwm",
            "foreword.learn": False,
            "foreword.exclude": ["*.md"],
            "foreword.blockedWords": ["you", "Angeles"],
            "foreword.neural": True,
        },
    )
    snippet = {"scope": "latex,markdown", "prefix": "citepage", "body": "cited"}
    write_settings(home / "notes/.vscode/own.code-snippets", {"own": snippet})
    add_other_provider(home)
    with open_vscode(home) as window:
        yield window


@pytest.fixture
def code(window):
    window.wait_until_ready()
    window.new_note()
    yield window
    # pytest shows this only for a test that has failed.
    print(f"The editor held {window.text()!r}, and the status bar said {window.status()!r}.")
    unexpected = window.messages()
    window.press("Escape")
    if unexpected:
        window.run("Notifications: Clear All Notifications")
    if json.loads(window.machine_settings.read_text()):
        window.configure()
    assert unexpected == []
