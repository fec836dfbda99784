// Freezes the Python server with PyInstaller, so that the extension's users need no Python.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";

const WINDOWS = process.platform === "win32";
const LINUX = process.platform === "linux";
const ENVIRONMENT = join("build", "freezer");
const PYTHON = join(ENVIRONMENT, WINDOWS ? "Scripts/python.exe" : "bin/python");

// A distribution's metadata holds its licence, and the version that some read at run time.
const NEURAL_METADATA = ["huggingface-hub", "onnx", "onnxruntime", "safetensors", "socksio", "tokenizers"];
// These packages import their submodules on first use, which PyInstaller cannot see.
const LAZY_IMPORTERS = ["attr", "attrs", "cattrs"];
// The server needs none of these: our other packages, and optional parts of its libraries.
const EXCLUDED_MODULES = [
  ...["foreword.demo", "foreword_builder", "matplotlib", "shiny", "tkinter", "setuptools"],
  ...["hf_xet", "yaml._yaml", "onnx.reference", "onnx.backend", "onnxruntime.transformers"],
  ...["onnxruntime.tools", "huggingface_hub.cli", "huggingface_hub.inference", "fsspec"],
  ...["numpy.f2py", "numpy.testing", "pydoc_data", "unittest", "pygments", "readline", "curses"],
  ...["numpy.random", "numpy.fft", "numpy.polynomial", "backports.zstd"],
  ...["dulwich._objects", "dulwich._pack", "dulwich._diff_tree", "rapidfuzz.fuzz_cpp_x86_64_v3"],
];

/** Matches the name of a Linux shared library: "libz.so" or "libz.so.1". */
const SHARED_LIBRARY = /\.so(\.|$)/;

function run(program, ...args) {
  execFileSync(program, args, { stdio: "inherit" });
}

function succeeds(program, ...args) {
  return spawnSync(program, args, { stdio: "ignore" }).status === 0;
}

/**
 * Creates the Python environment in which PyInstaller runs.
 * A frozen server needs a glibc at least as new as the one that its Python was built for. So on
 * Linux this prefers conda-forge's Python, which is built for an old one.
 */
function makeEnvironment() {
  if (LINUX && succeeds("micromamba", "--version")) {
    const where = ["--prefix", join(process.cwd(), ENVIRONMENT), "--channel", "conda-forge"];
    run("micromamba", "create", "--quiet", "--yes", ...where, "python=3.11", "pip");
  } else {
    run(WINDOWS ? "python" : "python3", "-m", "venv", ENVIRONMENT);
  }
}

/** Installs Foreword and PyInstaller. Returns whether the `neural` extra could be installed too. */
function installPackages() {
  const install = ["-m", "pip", "install", "--quiet", "--no-compile"];
  run(PYTHON, ...install, ".", "pyinstaller>=6,<7");
  const pip = spawnSync(PYTHON, [...install, "--only-binary=onnxruntime", ".[neural]"], { encoding: "utf8" });
  if (pip.status === 0) {
    return true;
  }
  if (!/No matching distribution found for onnxruntime/.test(pip.stderr)) {
    throw new Error(pip.stderr);
  }
  process.stderr.write("ONNX Runtime has no build here, so this package has no neural model.\n");
  return false;
}

/** Builds a `foreword` program that needs no Python, and returns its folder. */
export function freezeServer() {
  if (!existsSync(PYTHON)) {
    makeEnvironment();
  }
  const hasNeural = installPackages();
  const withMetadata = hasNeural ? ["foreword", ...NEURAL_METADATA] : ["foreword"];
  run(
    PYTHON,
    ...["-m", "PyInstaller", "--onedir", "--noconfirm", "--log-level=WARN", "--name=foreword"],
    ...["--specpath=build", "--workpath=build/freeze", "--distpath=build/frozen"],
    ...["foreword", "mnemonic"].map((name) => `--collect-data=${name}`),
    "--collect-all=chardet",
    `--additional-hooks-dir=${join(process.cwd(), "vscode-extension", "scripts", "hooks")}`,
    ...LAZY_IMPORTERS.map((name) => `--collect-submodules=${name}`),
    ...withMetadata.map((name) => `--recursive-copy-metadata=${name}`),
    ...EXCLUDED_MODULES.map((name) => `--exclude-module=${name}`),
    "server/foreword/__main__.py",
  );
  const folder = join("build", "frozen", "foreword");
  const libraries = join(folder, "_internal");
  // hf_xet is excluded, but huggingface_hub would try to use it if its metadata remained.
  for (const name of readdirSync(libraries).filter((entry) => entry.startsWith("hf_xet"))) {
    rmSync(join(libraries, name), { recursive: true });
  }
  if (LINUX) {
    shrinkLibraries(libraries);
  }
  return folder;
}

/** Removes the system's own libraries from a Linux build, and strips symbols from the rest. */
function shrinkLibraries(folder) {
  // Every Linux has these two, and the build machine's copies would need its version of glibc.
  for (const name of ["libstdc++.so.6", "libgcc_s.so.1"]) {
    rmSync(join(folder, name), { force: true });
  }
  // Stripping would break NumPy's libraries, which its makers have patched.
  const libraries = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && SHARED_LIBRARY.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
  run("strip", "--strip-unneeded", ...libraries.filter((path) => !path.includes("numpy")));
}
