import { setImmediate } from "node:timers/promises";
import {
  commands,
  CompletionTriggerKind,
  Range,
  window,
  type TextDocument,
  type TextDocumentChangeEvent,
} from "vscode";
import { hasOthersLists, listIsSafe } from "./languages";
import type { Server } from "./server";
import { saveSetting, setting, type Display } from "./settings";

const ONE_LETTER = /^\p{L}$/u;
const ONLY_LETTERS = /^\p{L}+$/u;
const ENDS_IN_A_WORD = /[\p{L}\p{M}\p{N}]$/u;

const DISPLAYS: { display: Display; label: string; detail: string }[] = [
  { display: "ghost", label: "Ghost text", detail: "Grey text when it is probably right. Tab takes it" },
  { display: "strip", label: "The strip", detail: "Three numbered words, each one key away" },
  { display: "stripAndGhost", label: "The strip and ghost text", detail: "Both at once" },
  { display: "list", label: "A list", detail: "It opens as you type. Best with a screen reader" },
];

/** VS Code calls a list that typing opens "invoked" too, but it asks within 10 ms of the key. */
const QUICKER_THAN_A_HAND_MS = 100;
let lastTypedAt = 0;

function listOpensItself(document: TextDocument): boolean {
  return setting("display") === "list" && listIsSafe(document);
}

export function wantsGhostText(document: TextDocument): boolean {
  return ["ghost", "stripAndGhost"].includes(setting("display")) || !listIsSafe(document);
}

export function wantsStrip(document: TextDocument): boolean {
  return ["strip", "stripAndGhost"].includes(setting("display")) && listIsSafe(document);
}

/** Declining here leaves trigger characters working for others, such as Markdown's path list. */
export function wantsList(document: TextDocument, trigger: CompletionTriggerKind): boolean {
  const followsAKey = Date.now() - lastTypedAt < QUICKER_THAN_A_HAND_MS;
  const isAutomatic =
    trigger === CompletionTriggerKind.TriggerCharacter ||
    (trigger === CompletionTriggerKind.Invoke && followsAKey && hasOthersLists(document));
  return isAutomatic ? listOpensItself(document) : listIsSafe(document);
}

/** Stands in for `editor.quickSuggestions`, so that switching rewrites none of the user's settings. */
export async function openListAtFirstLetter(server: Server, event: TextDocumentChangeEvent) {
  const { document, contentChanges, reason } = event;
  const [change] = contentChanges;
  const typed = change && reason === undefined && document === window.activeTextEditor?.document;
  lastTypedAt = typed ? Date.now() : lastTypedAt;
  if (!typed || !ONE_LETTER.test(change.text) || !listOpensItself(document)) {
    return;
  }
  const { start } = change.range;
  const before = new Range(start.with({ character: Math.max(0, start.character - 2) }), start);
  if (ENDS_IN_A_WORD.test(document.getText(before))) {
    return;
  }
  await setImmediate(); // by which time the server has been sent the letter
  // Where Foreword has no word, the list would open with snippets alone.
  const words = await server.strip(document, start.translate(0, 1));
  const editor = window.activeTextEditor;
  const since = editor?.document === document ? new Range(start, editor.selection.active) : undefined;
  if (words.length > 0 && since && ONLY_LETTERS.test(document.getText(since))) {
    await commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  }
}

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

export function switchDisplay(): Promise<void> {
  return chooseDisplay(setting("display") === "list" ? "ghost" : "list");
}
