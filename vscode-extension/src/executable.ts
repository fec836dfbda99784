// Locates the `foreword` program, which is both the language server and the command-line tool.

import { homedir } from "node:os";
import { join } from "node:path";
import { setting } from "./settings";

/**
 * The `foreword` program runs in the home folder. If it ran in the workspace, a relative
 * `serverPath` could start a program from a cloned repository.
 */
export const WORKING_FOLDER = homedir();

/** Matches the tilde that stands for the home folder, as in "~/bin/foreword". */
const HOME_PREFIX = /^~(?=[/\\])/;

/** Returns the path in the `serverPath` setting, or else that of the bundled server. */
export function executablePath(): string {
  const configured = setting("serverPath").trim();
  if (configured) {
    return configured.replace(HOME_PREFIX, () => homedir());
  }
  return join(__dirname, "server", process.platform === "win32" ? "foreword.exe" : "foreword");
}
