import {
  commands,
  CompletionItem,
  CompletionItemKind,
  Range,
  window,
  workspace,
  type Position,
  type TextDocument,
} from "vscode";
import type { Offers } from "./offers";

const WORDS = /[\p{L}_][\p{L}\p{M}\p{N}_]+/gu;
const LINES_SEARCHED = 5000; // on either side of the cursor

/** VS Code's own command stops at a space or an apostrophe, so it is run until a word is in. */
export async function acceptWord(offers: Offers): Promise<void> {
  const editor = window.activeTextEditor;
  if (!editor) {
    return;
  }
  const start = editor.selection.active;
  const word = /^\s*\S+/.exec(offers.ghostAt(editor))?.[0] ?? "";
  let before: string;
  let taken = "";
  do {
    before = taken;
    await commands.executeCommand("editor.action.inlineSuggest.acceptNextWord");
    taken = editor.document.getText(new Range(start, editor.selection.active));
  } while (taken !== before && (!taken.trim() || (word !== taken && word.startsWith(taken))));
}

/** Stands in for VS Code's own suggestions, which package.json turns off, while Foreword is off. */
export function documentWords(document: TextDocument, position: Position): CompletionItem[] {
  const chosen = workspace.getConfiguration("editor").inspect("wordBasedSuggestions");
  if ((chosen?.workspaceValue ?? chosen?.globalValue) === "off") {
    return [];
  }
  const first = Math.max(position.line - LINES_SEARCHED, 0);
  const text = document.getText(new Range(first, 0, position.line + LINES_SEARCHED, 0));
  const words = new Set(text.match(WORDS));
  const begun = document.getWordRangeAtPosition(position);
  words.delete(begun ? document.getText(begun) : "");
  return [...words].map((word) => new CompletionItem(word, CompletionItemKind.Text));
}
