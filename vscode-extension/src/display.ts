import {
  commands,
  CompletionTriggerKind,
  Range,
  window,
  type TextDocument,
  type TextDocumentChangeEvent,
} from "vscode";
import { hasOthersLists, listIsSafe } from "./languages";
import { saveSetting, setting } from "./settings";

const ONE_LETTER = /^\p{L}$/u;
const ENDS_IN_A_WORD = /[\p{L}\p{M}\p{N}]$/u;

/** VS Code calls a list that typing opens "invoked" too, but it asks within 10 ms of the key. */
const QUICKER_THAN_A_HAND_MS = 100;
let lastTypedAt = 0;

function listOpensItself(document: TextDocument): boolean {
  return setting("display") === "list" && listIsSafe(document);
}

export function wantsGhostText(document: TextDocument): boolean {
  return !listOpensItself(document);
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
export async function openListAtFirstLetter(event: TextDocumentChangeEvent): Promise<void> {
  const { document, contentChanges, reason } = event;
  const [change] = contentChanges;
  const typed = change && reason === undefined && document === window.activeTextEditor?.document;
  lastTypedAt = typed ? Date.now() : lastTypedAt;
  if (!typed || !ONE_LETTER.test(change.text) || !setting("enabled") || !listOpensItself(document)) {
    return;
  }
  const { start } = change.range;
  const before = new Range(start.with({ character: Math.max(0, start.character - 2) }), start);
  if (!ENDS_IN_A_WORD.test(document.getText(before))) {
    await commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  }
}

export async function switchDisplay(): Promise<void> {
  const display = setting("display") === "ghost" ? "list" : "ghost";
  await saveSetting("display", display);
  window.setStatusBarMessage(`Foreword shows ${display === "list" ? "a list" : "ghost text"}`, 4000);
}
