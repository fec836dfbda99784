// Makes dist/foreword-PLATFORM.vsix. `npm run package` runs this from the repository's root.

import {
  copyFileSync,
  cpSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, join, resolve } from "node:path";
import process from "node:process";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { freezeServer } from "./freeze.mjs";

const STAGING = join("build", "extension");
const TARGET = `${process.platform}-${process.arch}`;
const TOP_LEVEL_FILES = [
  "vscode-extension/package.json",
  "vscode-extension/README.md",
  "vscode-extension/icon.png",
  "server/foreword/data/CREDITS.md",
];
const WALKTHROUGH_MEDIA = [
  "docs/images/vscode.png",
  "docs/images/strip.png",
  "docs/images/list.png",
  "vscode-extension/learning.md",
];

/** Matches a file's npm package: "node_modules/@scope/name" in "node_modules/@scope/name/a.js". */
const PACKAGE_FOLDER = /.*node_modules\/(?:@[^/]+\/)?[^/]+/;

/** Bundles the TypeScript into one file, and returns the folders of the npm packages in it. */
async function bundleClient() {
  const { metafile } = await build({
    entryPoints: ["vscode-extension/src/extension.ts"],
    outfile: join(STAGING, "extension.js"),
    bundle: true,
    external: ["vscode"],
    platform: "node",
    target: "node20",
    metafile: true,
  });
  const inputs = Object.keys(metafile.inputs);
  return new Set(inputs.flatMap((path) => path.match(PACKAGE_FOLDER) ?? []));
}

/** Writes one LICENSE.txt that covers Foreword, its model and the bundled npm packages. */
function writeLicences(packages) {
  const sections = [
    readFileSync("LICENSE", "utf8"),
    "The bundled English model is under CC BY-SA 4.0; CREDITS.md names its sources.\n" +
      "The licences of the server's libraries are in server/_internal/*.dist-info.\n",
    ...[...packages].map((folder) => {
      const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
      return `${basename(folder)}\n\n${readFileSync(join(folder, licence), "utf8")}`;
    }),
  ];
  writeFileSync(join(STAGING, "LICENSE.txt"), sections.join("\n---\n\n"));
}

/**
 * Copies a folder without the symbolic links that PyInstaller makes, which a VSIX cannot hold.
 * On Linux they are dropped, since their libraries are found anyway. macOS needs them as copies.
 * `cpSync` cannot do this, because newer Node.js ignores its `dereference` option.
 */
function copyWithoutSymlinks(source, destination) {
  if (process.platform === "linux" && lstatSync(source).isSymbolicLink()) {
    return;
  }
  if (statSync(source).isDirectory()) {
    mkdirSync(destination, { recursive: true });
    for (const name of readdirSync(source)) {
      copyWithoutSymlinks(join(source, name), join(destination, name));
    }
  } else {
    copyFileSync(source, destination);
  }
}

rmSync(STAGING, { recursive: true, force: true });
writeLicences(await bundleClient());
for (const file of TOP_LEVEL_FILES) {
  cpSync(file, join(STAGING, basename(file)));
}
for (const file of WALKTHROUGH_MEDIA) {
  cpSync(file, join(STAGING, "media", basename(file)));
}
copyWithoutSymlinks(freezeServer(), join(STAGING, "server"));
writeFileSync(join(STAGING, ".vscodeignore"), "**/direct_url.json\n");

mkdirSync("dist", { recursive: true });
await createVSIX({
  cwd: resolve(STAGING),
  packagePath: resolve("dist", `foreword-${TARGET}.vsix`),
  target: TARGET,
  dependencies: false,
  allowMissingRepository: true,
});
