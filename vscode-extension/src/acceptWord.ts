// Implements the command that accepts one word of ghost text (Ctrl+Right).

import { commands, Range, window } from "vscode";
import type { ShownSuggestions } from "./shownSuggestions";

/** Matches the first word with any space before it: " doesn't" in " doesn't matter". */
const FIRST_WORD = /^\s*\S+/;

/**
 * Accepts the next whole word of the ghost text.
 * VS Code's own command stops at a space or an apostrophe, so it is repeated until the word is in.
 */
export async function acceptWord(shown: ShownSuggestions): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor) {
    return;
  }
  const start = editor.selection.active;
  const word = FIRST_WORD.exec(shown.ghostTextAt(editor))?.[0] ?? "";
  let previous: string;
  let accepted = "";
  do {
    previous = accepted;
    await commands.executeCommand("editor.action.inlineSuggest.acceptNextWord");
    accepted = editor.document.getText(new Range(start, editor.selection.active));
  } while (accepted !== previous && isUnfinished(accepted, word));
}

function isUnfinished(accepted: string, word: string): boolean {
  const isOnlySpace = accepted.trim() === "";
  return isOnlySpace || (accepted !== word && word.startsWith(accepted));
}
