import json
import subprocess

import pytest

from tests.editors.support import (
    REFRAIN,
    REFRAIN_START,
    REFRAINS,
    ROOT,
    documented,
    eventually,
    predict,
    program,
)
from tests.editors.terminal import Terminal

pytestmark = pytest.mark.editor

ATTACHED = "luaeval('#vim.lsp.get_clients({ bufnr = 0 })')"


class Neovim:
    """Neovim under the README's config, in insert mode on the file's last line."""

    def __init__(self, terminal: Terminal, name="note.md", text="", config="", first=""):
        self.terminal = terminal
        (terminal.home / "foreword").symlink_to(ROOT)
        readme_config = documented("README.md", "Neovim", "lua")[0]
        terminal.write(".config/nvim/init.lua", first + readme_config + config)
        file = terminal.write(f"notes/{name}", text + "\n")
        self._socket = terminal.home / "nvim"
        terminal.start("nvim", "--listen", self._socket, file)
        eventually(lambda: self.evaluate(ATTACHED) == "1")
        terminal.type("GA")

    def evaluate(self, expression: str) -> str:
        command = [program("nvim"), "--headless", "--server", self._socket]
        command += ["--remote-expr", expression]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=10).stdout

    def text(self) -> str:
        return "\n".join(json.loads(self.evaluate("json_encode(getline(1, '$'))")))

    def listed(self) -> list[str]:
        items = json.loads(self.evaluate("json_encode(complete_info(['items']).items)"))
        return [item["abbr"] for item in items]


def config_under(heading: str) -> str:
    return documented("docs/editors.md", heading, "lua")[0]


@pytest.mark.parametrize(
    "name", ["a.md", "a.txt", "COMMIT_EDITMSG", "a.tex", "a.typ", "a.rst", "a.org", "a.adoc"]
)
def test_tab_accepts_a_word_under_the_readme_config(terminal, name):
    neovim = Neovim(terminal, name)
    terminal.type("Los ")
    terminal.wait_for("Los Angeles")
    assert neovim.text() == "Los "
    terminal.press("Tab")
    assert neovim.text().startswith("Los Angeles")


def test_tab_accepts_a_phrase_and_typing_goes_on_after_it(terminal):
    neovim = Neovim(terminal, text=REFRAINS)
    terminal.type(REFRAIN_START)
    eventually(terminal.screen, lambda screen: screen.count("heron carries seventeen") == 4)
    terminal.press("Tab")
    terminal.type("!")
    line = neovim.text().removeprefix(REFRAINS)
    assert line.startswith(f"{REFRAIN_START}carries seventeen")
    assert line.endswith("!")
    assert REFRAIN.startswith(line.removesuffix("!"))


def test_ghost_text_finishes_a_word_after_wide_characters_without_covering_the_line(terminal):
    neovim = Neovim(terminal, text="😀 Café. (end)")
    terminal.press(*["Left"] * len(" (end)"))
    terminal.type(" Los A")
    eventually(terminal.screen, lambda screen: "Los Angeles" in screen and " (end)" in screen)
    terminal.press("Tab")
    assert neovim.text().startswith("😀 Café. Los Angeles")
    assert neovim.text().endswith(" (end)")


@pytest.mark.parametrize("heading", [None, "The built-in list"])
def test_typing_without_accepting_leaves_what_was_typed(terminal, heading):
    neovim = Neovim(terminal, config=config_under(heading) if heading else "")

    def type_until_offered(text):
        terminal.type(text)
        eventually(terminal.screen, lambda screen: "Angeles" in screen)

    type_until_offered("Los ")
    terminal.press("Enter", "Enter")
    type_until_offered("Los A")
    terminal.type(". I don't, well-kn? ")
    type_until_offered("Los ")
    terminal.press("Up")
    terminal.press("Down")
    terminal.press("Left")
    terminal.press("Right")
    terminal.press("Enter", "Enter")
    terminal.type("- ")
    terminal.settled_screen()
    terminal.press("Tab")
    terminal.type("see the cat.")
    assert neovim.text().expandtabs(4) == (
        "Los \n\nLos A. I don't, well-kn? Los \n\n-   see the cat."
    )


@pytest.mark.parametrize("scope", ["", "<buffer>"])
def test_tab_keeps_the_users_own_mapping(terminal, scope):
    mapping = f"inoremap {scope} <expr> <Tab> '[tab]'"
    neovim = Neovim(terminal, config=f'vim.cmd("autocmd FileType markdown {mapping}")')
    terminal.type("Los ")
    terminal.wait_for("Los Angeles")
    terminal.press("Tab")
    terminal.press("Enter", "Enter", "Tab")
    assert neovim.text().startswith("Los Angeles")
    assert neovim.text().endswith("\n\n[tab]")


def test_a_tab_that_outruns_the_server_accepts_nothing_stale(terminal):
    neovim = Neovim(terminal, "note.txt")
    terminal.type("Los ")
    terminal.wait_for("Los Angeles")
    terminal.press("x", "Tab", "z")
    assert neovim.text() == "Los x\tz"


@pytest.mark.parametrize("key", ["Escape", "C-c"])
def test_leaving_insert_mode_takes_the_ghost_text_away(terminal, key):
    neovim = Neovim(terminal)
    terminal.type("Los ")
    terminal.wait_for("Los Angeles")
    terminal.press(key)
    assert "Los Angeles" not in terminal.settled_screen()
    assert neovim.text() == "Los "


def test_a_code_fence_stays_silent(terminal):
    Neovim(terminal, text="```\n")
    terminal.type("Los ")
    assert "Angeles" not in terminal.settled_screen()
    terminal.type("\r```\r\rLos ")
    terminal.wait_for("Los Angeles")


def test_the_list_shows_the_servers_order_and_tab_takes_the_first(terminal):
    no_learning = "vim.lsp.config('foreword', { init_options = { learn = false } })\n"
    config = no_learning + config_under("Settings") + config_under("The built-in list")
    neovim = Neovim(terminal, text="This is one of the", config=config)
    expected = predict("This is one of the ", count=3)
    terminal.type(" ")
    eventually(neovim.listed, lambda words: words == expected)
    terminal.press("Tab")
    terminal.type(".")
    assert neovim.text() == f"This is one of the {expected[0]}."


def test_the_list_opens_on_request_with_no_set_up(terminal):
    neovim = Neovim(terminal, text="Los ")
    terminal.wait_for("Los Angeles")
    terminal.press("C-x", "C-o")
    eventually(neovim.listed, lambda words: words[:1] == ["Angeles"])
    terminal.press("C-y")
    assert neovim.text() == "Los Angeles"
    assert neovim.evaluate("v:errmsg") == ""


def test_words_come_from_the_repository_around_the_file(terminal):
    terminal.write("notes/.git/HEAD", "")
    terminal.write("notes/closed.md", "We moved the Zorblax cluster on Monday.\n\n" * 3)
    neovim = Neovim(terminal, "drafts/note.md", config=config_under("The built-in list"))

    def list_afresh():
        terminal.press("C-u")
        terminal.type("We moved the Zorb")
        terminal.settled_screen()
        return neovim.listed()

    eventually(list_afresh, lambda words: "Zorblax" in words)


def test_a_mail_greets_its_reader_and_its_headers_are_silent(terminal):
    headers = "From: Sam Reed <sam@example.org>\nTo: Annika Lind <annika@example.org>\nSubject:"
    neovim = Neovim(terminal, "mutt-host-1000-12-34", "> Hi Sam,\n> Best regards,\n> Annika")
    terminal.press("Escape")
    terminal.settled_screen()
    terminal.type("ggO" + headers.replace("\n", "\r") + " Los ")
    assert "Angeles" not in terminal.settled_screen()
    terminal.type("\r\rHi ")
    terminal.wait_for("Hi Annika")
    terminal.press("Tab")
    assert "\n\nHi Annika" in neovim.text()


def test_comments_get_ghost_text_once_that_is_turned_on_and_code_is_left_alone(terminal):
    neovim = Neovim(terminal, "a.css", first=config_under("Comments"))
    terminal.type("Los ")
    assert "Angeles" not in terminal.settled_screen()
    terminal.type("\t/* Los ")
    terminal.wait_for("Los Angeles")
    terminal.press("Tab")
    assert neovim.text().startswith("Los \t/* Los Angeles")
    assert neovim.evaluate("&omnifunc") == "csscomplete#CompleteCSS"
