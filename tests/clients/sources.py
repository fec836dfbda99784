"""Reads lists and tables out of the clients' source and the docs, without running an editor."""

import json
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def read(path: str) -> str:
    return (ROOT / path).read_text("utf-8")


def manifest() -> dict:
    return json.loads(read("vscode-extension/package.json"))


def between(path: str, start: str, end: str) -> str:
    """Return a file's text from just after the first `start` up to the next `end`."""
    _, found, rest = read(path).partition(start)
    assert found, f"{path} no longer has `{start}`. Update the test that looks for it."
    return rest.partition(end)[0]


def quoted(source: str) -> list[str]:
    """Return the contents of each string literal in some TypeScript or Lua."""
    return [text for _, text in re.findall(r"""(["'])(.*?)\1""", source)]


def typescript_strings(module: str, declaration: str) -> list[str]:
    """Return the string literals in one of the extension's declarations, such as `const CODE`."""
    return quoted(between(f"vscode-extension/src/{module}.ts", f"{declaration} =", ";"))


def code_blocks(path: str, language: str) -> str:
    """Return a Markdown page's fenced blocks in one language, joined together."""
    return "\n".join(
        re.findall(rf"^```{language}\n(.*?)^```", read(path), re.DOTALL | re.MULTILINE)
    )
