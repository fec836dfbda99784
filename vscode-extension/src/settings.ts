import { ConfigurationTarget, workspace } from "vscode";

export const SECTION = "foreword";

/** The settings that the extension reads itself. package.json holds the defaults. */
interface Settings {
  enabled: boolean;
  display: "ghost" | "list";
  serverPath: string;
  blockedWords: string[];
  neural: boolean;
}

export function setting<Name extends keyof Settings>(name: Name): Settings[Name] {
  return workspace.getConfiguration(SECTION).get(name) as Settings[Name];
}

export async function saveSetting<Name extends keyof Settings>(name: Name, value: Settings[Name]) {
  await workspace.getConfiguration(SECTION).update(name, value, ConfigurationTarget.Global);
}
