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

const STAGE = join("build", "extension");
const TARGET = `${process.platform}-${process.arch}`;
const COPIED = [
  "vscode-extension/package.json",
  "vscode-extension/README.md",
  "vscode-extension/icon.png",
  "server/foreword/data/CREDITS.md",
];
const WALKTHROUGH = [
  "docs/images/vscode.png",
  "docs/images/strip.png",
  "docs/images/list.png",
  "vscode-extension/learning.md",
];

/** Returns the folders of the npm packages that went into the bundle. */
async function bundleClient() {
  const { metafile } = await build({
    entryPoints: ["vscode-extension/src/extension.ts"],
    outfile: join(STAGE, "extension.js"),
    bundle: true,
    external: ["vscode"],
    platform: "node",
    target: "node20",
    metafile: true,
  });
  const inputs = Object.keys(metafile.inputs);
  return new Set(inputs.flatMap((path) => path.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
}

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
  writeFileSync(join(STAGE, "LICENSE.txt"), sections.join("\n---\n\n"));
}

/**
 * A VSIX cannot hold the links that PyInstaller makes, and newer Node.js ignores `dereference`.
 * On Linux they lead to libraries that are found without them; macOS needs them as copies.
 */
function copyWithoutLinks(source, destination) {
  if (process.platform === "linux" && lstatSync(source).isSymbolicLink()) {
    return;
  }
  if (statSync(source).isDirectory()) {
    mkdirSync(destination, { recursive: true });
    for (const name of readdirSync(source)) {
      copyWithoutLinks(join(source, name), join(destination, name));
    }
  } else {
    copyFileSync(source, destination);
  }
}

rmSync(STAGE, { recursive: true, force: true });
writeLicences(await bundleClient());
for (const file of COPIED) {
  cpSync(file, join(STAGE, basename(file)));
}
for (const file of WALKTHROUGH) {
  cpSync(file, join(STAGE, "media", basename(file)));
}
copyWithoutLinks(freezeServer(), join(STAGE, "server"));
writeFileSync(join(STAGE, ".vscodeignore"), "**/direct_url.json\n");

mkdirSync("dist", { recursive: true });
await createVSIX({
  cwd: resolve(STAGE),
  packagePath: resolve("dist", `foreword-${TARGET}.vsix`),
  target: TARGET,
  dependencies: false,
  allowMissingRepository: true,
});
