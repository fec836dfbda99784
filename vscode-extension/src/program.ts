import { homedir } from "node:os";
import { join } from "node:path";
import { setting } from "./settings";

/** Not the workspace, where a relative `serverPath` could find a cloned repository's program. */
export const WORKING_FOLDER = homedir();

export function forewordProgram(): string {
  const chosen = setting("serverPath").trim();
  if (chosen) {
    return chosen.replace(/^~(?=[/\\])/, () => homedir());
  }
  return join(__dirname, "server", process.platform === "win32" ? "foreword.exe" : "foreword");
}
