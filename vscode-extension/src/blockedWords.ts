// Implements the commands that block and unblock words.

import { window, type TextEditor } from "vscode";
import { saveSetting, setting } from "./settings";
import type { ShownSuggestions } from "./shownSuggestions";

/** Matches a word with its apostrophes and hyphens: "cat", "doesn't", "well-known". */
const WORD = /[\p{L}\p{M}\p{N}]+(?:['’-][\p{L}\p{M}\p{N}]*)*/u;

/** Asks which word to block, adds it to the `blockedWords` setting, and offers to undo that. */
export async function blockWord(shown: ShownSuggestions): Promise<void> {
  const editor = window.activeTextEditor;
  const answer = await window.showInputBox({
    title: "Never suggest this word",
    prompt: "The word is added to the foreword.blockedWords setting.",
    value: editor && WORD.exec(likelyTextToBlock(editor, shown))?.[0],
    validateInput: (text) => (/\s/.test(text.trim()) ? "Enter one word." : undefined),
  });
  const word = answer?.trim();
  if (!word) {
    return;
  }
  await saveSetting("blockedWords", [...new Set([...setting("blockedWords"), word])]);
  const message = `Foreword will not suggest “${word}”.`;
  const choice = await window.showInformationMessage(message, "Undo", "See Blocked Words");
  if (choice === "Undo") {
    await unblock([word]);
  } else if (choice) {
    await showBlockedWords();
  }
}

/** Lists the blocked words, and unblocks those that the user ticks. */
export async function showBlockedWords(): Promise<void> {
  const words = setting("blockedWords");
  if (words.length === 0) {
    void window.showInformationMessage("No word is blocked.");
    return;
  }
  const options = { title: "Blocked words", placeHolder: "Tick those to unblock" };
  await unblock((await window.showQuickPick(words, { ...options, canPickMany: true })) ?? []);
}

async function unblock(words: string[]): Promise<void> {
  if (words.length === 0) {
    return;
  }
  const kept = setting("blockedWords").filter((word) => !words.includes(word));
  await saveSetting("blockedWords", kept);
  // In a remote window, the words may be in both the User and the Remote settings. VS Code writes
  // to the Remote list while there is one, so remove that list to reach the User one.
  if (setting("blockedWords").length > kept.length) {
    await saveSetting("blockedWords");
    await saveSetting("blockedWords", kept);
  }
}

/**
 * Returns the text that the user most likely wants to block. That is the selection, or else the
 * highlighted list item, or else the word at the cursor as the ghost text would complete it.
 */
function likelyTextToBlock(editor: TextEditor, shown: ShownSuggestions): string {
  const { document, selection } = editor;
  if (!selection.isEmpty) {
    return document.getText(selection);
  }
  const range = document.getWordRangeAtPosition(selection.active, WORD);
  const atCursor = range ? document.getText(range) : "";
  const ghost = shown.ghostTextAt(editor);
  const startsNewWord = ghost.startsWith(" ");
  return shown.listItemAt(editor) || (startsNewWord ? ghost : atCursor + ghost);
}
