import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";

const WINDOWS = process.platform === "win32";
const ENVIRONMENT = join("build", "freeze-venv");

// A distribution's metadata holds its licence, and the version that some read at run time.
const WITH_METADATA = ["foreword", "huggingface-hub", "onnx", "onnxruntime", "safetensors", "tokenizers"];
const LEFT_OUT = ["foreword.demo", "foreword_builder", "matplotlib", "shiny", "tkinter"];

function run(program, ...args) {
  execFileSync(program, args, { stdio: "inherit" });
}

/** Builds a `foreword` program that needs no Python, and returns its folder. */
export function freezeServer() {
  const python = join(ENVIRONMENT, WINDOWS ? "Scripts/python.exe" : "bin/python");
  if (!existsSync(python)) {
    run(WINDOWS ? "python" : "python3", "-m", "venv", ENVIRONMENT);
  }
  run(python, "-m", "pip", "install", "--quiet", "--no-compile", ".[neural]", "pyinstaller>=6,<7");
  run(
    python,
    ...["-m", "PyInstaller", "--onedir", "--noconfirm", "--log-level=WARN", "--name=foreword"],
    ...["--specpath=build", "--workpath=build/freeze", "--distpath=build/frozen"],
    ...["foreword", "mnemonic"].map((name) => `--collect-data=${name}`),
    "--collect-all=chardet",
    ...WITH_METADATA.map((name) => `--recursive-copy-metadata=${name}`),
    ...LEFT_OUT.map((name) => `--exclude-module=${name}`),
    "server/foreword/__main__.py",
  );
  return join("build", "frozen", "foreword");
}
