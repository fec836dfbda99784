"""Runs the packaged extension in code-server, and types into it through Chromium."""

import json
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

import psutil

from tests.editors.strip_writing import labels_in
from tests.editors.support import ROOT, SETTLE_SECONDS, eventually, program

QUIET_WINDOW = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    "workbench.editor.useModal": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
OFFLINE_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
]
GHOST = ".ghost-text-decoration, .ghost-text-decoration-preview, .ghost-text"
LIST_ROWS = ".suggest-widget.visible .monaco-list-row"
OFFER = "a neural model does better"
FIRST_FILE = "first.md"


class VSCode:
    def __init__(self, page, home: Path, process: psutil.Process):
        self.page = page
        self.home = home
        self.notes = home / "notes"
        self.status_item = page.locator('[id="foreword.foreword.status"]')
        self._process = process

    def type(self, text: str) -> None:
        self.page.keyboard.type(text, delay=40)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key, delay=40)

    def settle(self) -> None:
        self.page.wait_for_timeout(SETTLE_SECONDS * 1000)

    def run(self, command: str) -> None:
        self.press("F1")
        self.page.locator(".quick-input-box input").fill(f">{command}")
        self.page.locator(".quick-input-list .monaco-list-row", has_text=command).first.click()

    def new_note(self, text: str = "", language: str = "Markdown") -> None:
        """Replace the open editor with an untitled one."""
        self.run("View: Revert and Close Editor")
        self.page.locator(".tabs-container .tab").wait_for(state="detached")
        self.run("File: New Untitled Text File")
        self.page.locator(".tab.active", has_text="Untitled").wait_for()
        self.run("Change Language Mode")
        self.page.get_by_placeholder("Select Language Mode").fill(language)
        self.page.locator(".quick-input-list .monaco-list-row", has_text=language).first.click()
        self.page.locator('[id="status.editor.mode"]', has_text=language).wait_for()
        self.page.locator(".editor-instance .monaco-editor.focused").wait_for()
        if text:
            self.page.keyboard.insert_text(text)

    def text(self) -> str:
        """Return what the focused editor holds, without its ghost text."""
        return self.page.evaluate(
            """ghost => [...document.querySelectorAll('.monaco-editor.focused .view-line')]
                .sort((a, b) => a.offsetTop - b.offsetTop)
                .map(line => [...line.querySelectorAll(':scope > span > span')]
                    .filter(span => !span.matches(ghost)).map(span => span.textContent).join(''))
                .join('\\n')""",
            GHOST,
        ).replace("\xa0", " ")

    def ghost(self) -> str:
        return "".join(self.page.locator(GHOST).all_text_contents()).replace("\xa0", " ")

    def listed(self) -> list[str]:
        rows = self.page.locator(LIST_ROWS).evaluate_all(
            "rows => rows.map(r => [+r.dataset.index, r.querySelector('.label-name').textContent])"
        )
        return [label for _, label in sorted(rows)]

    def strip(self) -> list[str]:
        """Return the labels that are drawn in the editor."""
        drawn = self.page.evaluate(
            """() => [...document.querySelectorAll('.view-line [class*=TextEditorDecorationType]')]
                .map(span => getComputedStyle(span, '::after').content.slice(1, -1)).join('')"""
        )
        return labels_in(drawn)

    def status(self) -> str:
        return "".join(self.status_item.all_text_contents()).strip()

    def messages(self) -> list[str]:
        """Return the notifications, except the neural model's offer, which any Tab may bring."""
        shown = self.page.locator(".notification-list-item-message").all_text_contents()
        return [message for message in shown if OFFER not in message]

    def wait_until_ready(self) -> None:
        eventually(self.status, lambda status: status == "Foreword", seconds=90)

    def servers(self) -> list[psutil.Process]:
        found = []
        for child in self._process.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if child.cmdline()[-1:] == ["serve"]:
                    found.append(child)
        return found

    @contextmanager
    def restarting(self) -> Iterator[None]:
        """Wait afterwards for a new server, since the status bar shows the old one as ready too."""
        old = set(self.servers())
        yield
        eventually(lambda: set(self.servers()) - old, seconds=60)
        self.wait_until_ready()

    def configure(self, **settings) -> None:
        """Replace this machine's Foreword settings."""
        write_settings(self.machine_settings, {f"foreword.{k}": v for k, v in settings.items()})
        self.page.wait_for_timeout(1500)

    def configure_user(self, **settings) -> None:
        """Replace the Foreword settings that the user takes to every machine."""
        named = {f"foreword.{name}": value for name, value in settings.items()}
        self.run("Preferences: Open User Settings (JSON)")
        self.page.locator('.monaco-editor.focused[data-uri$="settings.json"]').wait_for()
        self.press("Control+A", "Delete")
        self.page.keyboard.insert_text(json.dumps(QUIET_WINDOW | named))
        self.press("Control+S")
        self.page.wait_for_timeout(1500)
        self.run("View: Close Editor")

    @property
    def user_settings(self) -> Path:
        return self.home / "data/User/settings.json"

    @property
    def machine_settings(self) -> Path:
        return self.home / "data/Machine/settings.json"


def write_settings(path: Path, settings: dict) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(settings))


@contextmanager
def code_server(home: Path, trusted: bool) -> Iterator[tuple[psutil.Process, str]]:
    packages = list((ROOT / "dist").glob("foreword-*.vsix"))
    assert len(packages) == 1, "dist/ should hold one VSIX; run `npm run package`"
    environment = {
        **os.environ,
        "EXTENSIONS_GALLERY": "{}",
        "HF_HOME": str(home / "huggingface"),
        **{f"XDG_{kind}_HOME": str(home / kind.lower()) for kind in ["CACHE", "CONFIG", "DATA"]},
    }
    command = [program("code-server"), "--user-data-dir", home / "data"]
    command += ["--extensions-dir", home / "extensions"]
    for package in (packages[0], *home.glob("*.vsix")):
        subprocess.run([*command, "--install-extension", package], env=environment, check=True)

    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"]
    command += ["--disable-telemetry", "--disable-update-check"]
    command += ["--disable-workspace-trust"] if trusted else []
    log = home / "code-server.log"
    with log.open("w") as output:
        process = psutil.Popen(command, env=environment, stdout=output, stderr=output)
    try:
        yield process, eventually(lambda: re.search(r"http://127\S+", log.read_text()))[0]
    finally:
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()


@contextmanager
def open_vscode(home: Path, trusted: bool = True, **page_options) -> Iterator[VSCode]:
    """Open a window on `home`/notes, with the extension freshly installed and a note open.

    Any other extension whose package lies in `home` is installed too.
    """
    # Imported here so that the other tests can be collected without Playwright.
    from playwright.sync_api import sync_playwright

    first_file = home / "notes" / FIRST_FILE
    first_file.parent.mkdir(exist_ok=True)
    first_file.touch()
    write_settings(home / "data/User/settings.json", QUIET_WINDOW)
    write_settings(home / "data/Machine/settings.json", {})
    with code_server(home, trusted) as (process, address), sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program("chromium"),
            args=[*OFFLINE_BROWSER, "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        page = browser.new_page(**page_options)
        page.set_default_timeout(20_000)
        payload = json.dumps([["openFile", f"vscode-remote://{first_file}"]])
        page.goto(f"{address}?{urlencode({'folder': first_file.parent, 'payload': payload})}")
        yield VSCode(page, home, process)
        browser.close()
