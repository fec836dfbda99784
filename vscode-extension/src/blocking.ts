import { window, type TextEditor } from "vscode";
import type { Offers } from "./offers";
import { saveSetting, setting } from "./settings";

const WORD = /[\p{L}\p{M}\p{N}]+(?:['’-][\p{L}\p{M}\p{N}]*)*/u;

export async function blockWord(offers: Offers): Promise<void> {
  const editor = window.activeTextEditor;
  const answer = await window.showInputBox({
    title: "Never suggest this word",
    prompt: "The word is added to the foreword.blockedWords setting.",
    value: editor && WORD.exec(textInQuestion(editor, offers))?.[0],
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
  // A remote window joins two lists. VS Code writes to the Remote one until that is removed.
  if (setting("blockedWords").length > kept.length) {
    await saveSetting("blockedWords");
    await saveSetting("blockedWords", kept);
  }
}

function textInQuestion(editor: TextEditor, offers: Offers): string {
  const { document, selection } = editor;
  if (!selection.isEmpty) {
    return document.getText(selection);
  }
  const range = document.getWordRangeAtPosition(selection.active, WORD);
  const atCursor = range ? document.getText(range) : "";
  const ghost = offers.ghostAt(editor);
  return offers.listedAt(editor) || (ghost.startsWith(" ") ? ghost : atCursor + ghost);
}
