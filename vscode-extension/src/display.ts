// Decides which display a document gets (ghost text, the strip or the completion list), and
// implements the commands that change the display.

import { setImmediate } from "node:timers/promises";
import {
  commands,
  CompletionTriggerKind,
  Range,
  window,
  type TextDocument,
  type TextDocumentChangeEvent,
} from "vscode";
import { hasQuickSuggestions, allowsList } from "./languages";
import type { Server } from "./server";
import { saveSetting, setting, type Display } from "./settings";

// These use Unicode's classes: L is a letter, M a combining accent and N a digit.
const ONE_LETTER = /^\p{L}$/u;
const ONLY_LETTERS = /^\p{L}+$/u;
const ENDS_IN_A_WORD = /[\p{L}\p{M}\p{N}]$/u;

const DISPLAYS: { display: Display; label: string; detail: string }[] = [
  { display: "ghost", label: "Ghost text", detail: "Grey text when it is probably right. Tab takes it" },
  { display: "strip", label: "The strip", detail: "Three numbered words, each one key away" },
  { display: "stripAndGhost", label: "The strip and ghost text", detail: "Both at once" },
  { display: "list", label: "A list", detail: "It opens as you type. Best with a screen reader" },
];

/**
 * A completion request that comes this soon after a key was caused by typing, not by Ctrl+Space.
 * VS Code gives both the trigger kind `Invoke`, but sends the first within 10 ms of the key.
 */
const AUTO_TRIGGER_WINDOW_MS = 100;
let lastTypedAt = 0;

function isActive(document: TextDocument): boolean {
  return document === window.activeTextEditor?.document;
}

function opensListAutomatically(document: TextDocument): boolean {
  return setting("display") === "list" && allowsList(document);
}

/** Returns whether to show ghost text. Where the list is not allowed, it is the only display. */
export function wantsGhostText(document: TextDocument): boolean {
  return ["ghost", "stripAndGhost"].includes(setting("display")) || !allowsList(document);
}

export function wantsStrip(document: TextDocument): boolean {
  return ["strip", "stripAndGhost"].includes(setting("display")) && allowsList(document);
}

/**
 * Returns whether to answer a completion request. An automatic one is answered only in the list
 * display. Declining here leaves other providers' lists working, such as Markdown's list of paths.
 */
export function wantsList(document: TextDocument, trigger: CompletionTriggerKind): boolean {
  const followsAKey = Date.now() - lastTypedAt < AUTO_TRIGGER_WINDOW_MS;
  const isAutomatic =
    trigger === CompletionTriggerKind.TriggerCharacter ||
    (trigger === CompletionTriggerKind.Invoke && followsAKey && hasQuickSuggestions(document));
  return isAutomatic ? opensListAutomatically(document) : allowsList(document);
}

/**
 * Opens the list when the user types a word's first letter in the list display.
 * This does the job of `editor.quickSuggestions`, so that a change of display need not rewrite that
 * setting. It also records the time of each key, for `wantsList`.
 */
export async function openListAtFirstLetter(server: Server, event: TextDocumentChangeEvent) {
  const { document, contentChanges, reason } = event;
  const [change] = contentChanges;
  const isUndoOrRedo = reason !== undefined;
  if (!change || isUndoOrRedo || !isActive(document)) {
    return;
  }
  lastTypedAt = Date.now();
  if (!ONE_LETTER.test(change.text) || !opensListAutomatically(document)) {
    return;
  }
  const { start } = change.range;
  // One character may take two UTF-16 code units.
  const before = new Range(start.with({ character: Math.max(0, start.character - 2) }), start);
  if (ENDS_IN_A_WORD.test(document.getText(before))) {
    return;
  }
  await setImmediate(); // by which time the server has been sent the letter
  // Where Foreword has no word, the list would open with only VS Code's snippets in it.
  const words = await server.requestStrip(document, start.translate(0, 1));
  const editor = window.activeTextEditor;
  if (words.length === 0 || editor?.document !== document) {
    return;
  }
  // The user may have finished the word while the server was answering.
  const typedSince = document.getText(new Range(start, editor.selection.active));
  if (ONLY_LETTERS.test(typedSince)) {
    await commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  }
}

/** Saves `wanted` as the display, or asks the user to choose one if none is given. */
export async function chooseDisplay(wanted?: Display): Promise<void> {
  const items = DISPLAYS.map((item) => ({
    ...item,
    description: item.display === setting("display") ? "in use" : "",
  }));
  const chosen =
    items.find(({ display }) => display === wanted) ??
    (await window.showQuickPick(items, { title: "How suggestions appear" }));
  if (chosen) {
    await saveSetting("display", chosen.display);
    window.setStatusBarMessage(`Foreword shows ${chosen.label.toLowerCase()}`, 4000);
  }
}

/** Switches from the list to ghost text, or from any other display to the list. */
export function switchDisplay(): Promise<void> {
  return chooseDisplay(setting("display") === "list" ? "ghost" : "list");
}
