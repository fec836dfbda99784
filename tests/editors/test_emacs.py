from pathlib import Path

import pytest

from tests.editors.support import documented

pytestmark = pytest.mark.editor

DEBIAN_PACKAGES = Path("/usr/share/emacs/site-lisp/elpa-src")
NO_COMPILING = "(setq native-comp-jit-compilation nil)"  # it would start afresh in each test


def start_emacs(terminal, name):
    config = terminal.write("config.el", documented("docs/editors.md", "Emacs", "elisp")[0])
    markdown_mode = next(DEBIAN_PACKAGES.glob("markdown-mode-*/markdown-mode.el"))
    file = terminal.write(f"notes/{name}", "")
    terminal.start(
        "emacs", "-nw", "-Q", "--eval", NO_COMPILING, "-l", markdown_mode, "-l", config, file
    )
    terminal.wait_for(name)
    # eglot connects after the first command.
    terminal.press("C-e")
    terminal.wait_for("Connected")
    return file


def test_org_loses_no_key_and_lists_words_on_request(terminal):
    file = start_emacs(terminal, "note.org")
    terminal.type("Thank you, or thank them in Los Ange")
    terminal.press("C-M-i")
    terminal.wait_for("Angel")
    terminal.press("C-x", "C-s", "C-x", "C-c")
    terminal.wait_for_exit()
    assert file.read_text().startswith("Thank you, or thank them in Los Ange")


@pytest.mark.parametrize("name", ["note.md", "note.txt", "note.tex", "note.rst"])
def test_only_a_preview_accepted_with_tab_goes_in(terminal, name):
    file = start_emacs(terminal, name)
    terminal.type("Thank y")
    terminal.wait_for("Thank you")
    terminal.press("Tab")
    for key in ["Enter", "Space", ".", "Down"]:
        terminal.type(" Or thank y")
        terminal.wait_for("thank you")
        terminal.press(key)
    terminal.press("C-x", "C-s", "C-x", "C-c")
    terminal.wait_for_exit()
    assert file.read_text() == "Thank you Or thank y\n Or thank y  Or thank y. Or thank y\n"
