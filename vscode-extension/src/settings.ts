import { ConfigurationTarget, workspace } from "vscode";

export const SECTION = "foreword";

export type Display = "ghost" | "list" | "strip" | "stripAndGhost";

/** The settings that the extension reads itself. package.json holds the defaults. */
interface Settings {
  enabled: boolean;
  display: Display;
  comments: boolean;
  serverPath: string;
  blockedWords: string[];
  phrases: Record<string, string>;
  neural: boolean;
  neuralSize: string;
}

/**
 * These must hold in remote windows, and be beyond a workspace's reach. No scope does both:
 * `machine` drops the User value there, and `application` the Remote one.
 */
const PERSONAL = ["learn", "exclude", "blockedWords", "allowedWords"];

/** What `inspect` gives. Its typings leave out the last two. */
interface Levels {
  defaultValue?: unknown;
  globalValue?: unknown;
  globalLocalValue?: unknown;
  globalRemoteValue?: unknown;
}

export function setting<Name extends keyof Settings>(name: Name): Settings[Name] {
  return allSettings()[name] as Settings[Name];
}

export function allSettings(): Record<string, unknown> {
  const personal = PERSONAL.map((name) => [name, personalValue(name)] as const);
  const all = workspace.getConfiguration().get<Record<string, unknown>>(SECTION);
  const ghostConfidence = all?.ghostConfidence ?? "auto"; // to the server, null means no change
  return { ...all, ghostConfidence, ...Object.fromEntries(personal) };
}

/** The User and Remote values both hold: lists are joined, and either can turn learning off. */
function personalValue(name: string): unknown {
  const levels: Levels = workspace.getConfiguration(SECTION).inspect(name) ?? {};
  const values = [levels.globalLocalValue, levels.globalRemoteValue, levels.globalValue].filter(
    (value) => value !== undefined && value !== null,
  );
  if (values.length === 0) {
    return levels.defaultValue;
  }
  if (values.every((value) => Array.isArray(value))) {
    return [...new Set(values.flat())];
  }
  // A malformed value goes to the server, which says what is wrong with it.
  return values.find((value) => value !== true && !Array.isArray(value)) ?? true;
}

/** With no value, the setting is removed. */
export async function saveSetting<Name extends keyof Settings>(name: Name, value?: Settings[Name]) {
  await workspace.getConfiguration(SECTION).update(name, value, ConfigurationTarget.Global);
}
