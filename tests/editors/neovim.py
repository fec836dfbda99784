"""Starts Neovim in a terminal, and asks it what it holds."""

import json
import subprocess

from tests.editors.support import ROOT, documented, eventually, program
from tests.editors.terminal import Terminal

ATTACHED = "luaeval('#vim.lsp.get_clients({ bufnr = 0 })')"


class Neovim:
    """Neovim under the README's config, in insert mode on the file's last line."""

    def __init__(
        self, terminal: Terminal, version: str, name="note.md", text="", config="", first=""
    ):
        self.terminal = terminal
        (terminal.home / "foreword").symlink_to(ROOT)
        readme_config = documented("README.md", "Neovim", "lua")[0]
        terminal.write(".config/nvim/init.lua", first + readme_config + config)
        file = terminal.write(f"notes/{name}", text + "\n")
        self._socket = terminal.home / "nvim"
        terminal.start(version, "--listen", self._socket, file)
        eventually(lambda: self.evaluate(ATTACHED) == "1")
        terminal.type("GA")

    def evaluate(self, expression: str) -> str:
        command = [program("nvim"), "--headless", "--server", self._socket]
        command += ["--remote-expr", expression]
        return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=10).stdout

    def command(self, command: str, says: str = "") -> None:
        self.terminal.press("C-\\", "C-n")
        self.terminal.press(f":{command}", "Enter")
        self.terminal.wait_for(says)

    def text(self) -> str:
        return "\n".join(json.loads(self.evaluate("json_encode(getline(1, '$'))")))

    def wait_for_text(self, expected: str) -> None:
        """Wait for a text, since Neovim can answer while keys are still to be typed."""
        eventually(self.text, lambda text: text == expected)

    def listed(self) -> list[str]:
        items = json.loads(self.evaluate("json_encode(complete_info(['items']).items)"))
        return [item["abbr"] for item in items]


def config_under(heading: str) -> str:
    return documented("docs/editors.md", heading, "lua")[0]
