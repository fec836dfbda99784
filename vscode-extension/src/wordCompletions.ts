// Provides word-based completions in prose while the server is not running.

import {
  CompletionItem,
  CompletionItemKind,
  Range,
  workspace,
  type Position,
  type TextDocument,
} from "vscode";

/** Matches words of two or more characters that start with a letter or `_`: "café", "k8s". */
const WORDS = /[\p{L}_][\p{L}\p{M}\p{N}_]+/gu;
const LINES_SEARCHED = 5000; // on either side of the cursor

/**
 * Returns the document's words as completion items, except for the word at the cursor.
 * They replace VS Code's word-based suggestions, which package.json turns off in prose.
 */
export function wordCompletions(document: TextDocument, position: Position): CompletionItem[] {
  const configured = workspace.getConfiguration("editor").inspect("wordBasedSuggestions");
  if ((configured?.workspaceValue ?? configured?.globalValue) === "off") {
    return [];
  }
  const firstLine = Math.max(position.line - LINES_SEARCHED, 0);
  const text = document.getText(new Range(firstLine, 0, position.line + LINES_SEARCHED, 0));
  const words = new Set(text.match(WORDS));
  const atCursor = document.getWordRangeAtPosition(position);
  if (atCursor) {
    words.delete(document.getText(atCursor));
  }
  return [...words].map((word) => new CompletionItem(word, CompletionItemKind.Text));
}
