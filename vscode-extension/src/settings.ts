// Reads and writes the extension's settings.
// tests/clients/test_settings_agree.py checks them against package.json and the server.

import { ConfigurationTarget, workspace } from "vscode";

export const SECTION = "foreword";

export type Display = "ghost" | "list" | "strip" | "stripAndGhost";

/** The settings that the extension itself reads. Their defaults are in package.json. */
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
 * These settings are read from the User and Remote levels, and never from a workspace.
 * No scope in package.json does that: in a remote window, `machine` ignores the User value, and
 * `application` ignores the Remote one.
 */
const USER_ONLY = ["learn", "exclude", "blockedWords", "allowedWords"];

/** A setting's value at each level, as `inspect` returns it. Its typings omit the last two. */
interface InspectedValues {
  defaultValue?: unknown;
  globalValue?: unknown;
  globalLocalValue?: unknown;
  globalRemoteValue?: unknown;
}

export function setting<Name extends keyof Settings>(name: Name): Settings[Name] {
  return allSettings()[name] as Settings[Name];
}

/** Returns every `foreword.*` setting, in the form in which the server takes them. */
export function allSettings(): Record<string, unknown> {
  const userOnly = USER_ONLY.map((name) => [name, mergedUserValue(name)] as const);
  const all = workspace.getConfiguration().get<Record<string, unknown>>(SECTION);
  const ghostConfidence = all?.ghostConfidence ?? "auto"; // to the server, null means no change
  return { ...all, ghostConfidence, ...Object.fromEntries(userOnly) };
}

/** Merges a setting's User and Remote values. Lists are joined, and `false` wins over `true`. */
function mergedUserValue(name: string): unknown {
  const levels: InspectedValues = workspace.getConfiguration(SECTION).inspect(name) ?? {};
  const values = [levels.globalLocalValue, levels.globalRemoteValue, levels.globalValue].filter(
    (value) => value !== undefined && value !== null,
  );
  if (values.length === 0) {
    return levels.defaultValue;
  }
  if (values.every((value) => Array.isArray(value))) {
    return [...new Set(values.flat())];
  }
  // This finds `false`, or a malformed value, which the server will report.
  return values.find((value) => value !== true && !Array.isArray(value)) ?? true;
}

/** Writes a value to the user's settings, or removes the setting if no value is given. */
export async function saveSetting<Name extends keyof Settings>(name: Name, value?: Settings[Name]) {
  await workspace.getConfiguration(SECTION).update(name, value, ConfigurationTarget.Global);
}
