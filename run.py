"""Run Foreword from a checkout, setting up .venv first if that is needed.

python3 run.py predict "Thank"    any `foreword` command
python3 run.py test [ARGS]        the tests; ARGS go to pytest
python3 run.py lint               ruff, mypy and the import rules
"""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LINTERS = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]


def install(extras: str = "") -> None:
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode())
    stamp = ENVIRONMENT / f"installed-{recipe.hexdigest()[:12]}"
    if stamp.exists():
        return
    print("Setting up .venv ...", file=sys.stderr)
    if not PROGRAMS.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    pip = [str(PROGRAMS / "python"), "-m", "pip", "install", "--quiet"]
    subprocess.run([*pip, "--editable", f"{ROOT}{extras}"], check=True, stdout=sys.stderr)
    stamp.touch()


def run(program: str, *arguments: str, folder: Path | None = ROOT) -> int:
    path = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    command = [str(PROGRAMS / program), *arguments]
    return subprocess.call(command, cwd=folder, env={**os.environ, "PATH": path})


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Foreword needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("[test]")
        return run("pytest", *arguments[1:])
    if arguments == ["lint"]:
        install("[dev]")
        return max(run(*linter) for linter in LINTERS)
    install({"demo": "[demo]", "neural": "[neural]"}.get("".join(arguments[:1]), ""))
    return run("foreword", *arguments, folder=None)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
