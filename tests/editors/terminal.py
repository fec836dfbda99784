"""Types into a terminal editor through tmux, in a home folder of its own."""

import os
import subprocess
import sys
import time
from pathlib import Path

from tests.editors.support import SETTLE_SECONDS, eventually, program

KEY_SECONDS = 0.04


class Terminal:
    def __init__(self, home: Path):
        self.home = home
        self.notes = home / "notes"
        self.notes.mkdir()
        self._environment = {
            "HOME": str(home),
            "XDG_CACHE_HOME": str(home / "cache"),
            "HF_HOME": os.environ["HF_HOME"],
            "LANG": "C.UTF-8",
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }

    def write(self, name: str, text: str) -> Path:
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def start(self, editor: str, *arguments: str | Path) -> None:
        window = ["-x", "120", "-y", "40", "-c", self.notes]
        self._tmux("new-session", "-d", *window, program(editor), *arguments)

    def close(self) -> None:
        self._tmux("kill-server", check=False)

    def type(self, text: str) -> None:
        for character in text:
            self._tmux("send-keys", "-l", "--", character)
            time.sleep(KEY_SECONDS)

    def send(self, *keys: str) -> None:
        """Send keys as `press` does, with no pause."""
        self._tmux("send-keys", *keys)

    def press(self, *keys: str) -> None:
        """Send the keys, by tmux's names, in one burst."""
        self.send(*keys)
        time.sleep(3 * KEY_SECONDS)

    def screen(self) -> str:
        return self._tmux("capture-pane", "-p")

    def wait_for(self, text: str) -> str:
        return eventually(self.screen, lambda screen: text in screen)

    def settled_screen(self) -> str:
        time.sleep(SETTLE_SECONDS)
        return self.screen()

    def wait_for_exit(self) -> None:
        eventually(lambda: self._tmux("capture-pane", "-p", check=False), lambda screen: not screen)

    def _tmux(self, *arguments: str | Path, check: bool = True) -> str:
        command = [program("tmux"), "-u", "-S", self.home / "tmux", *arguments]
        return subprocess.run(
            command, env=self._environment, capture_output=True, encoding="utf-8", check=check
        ).stdout
