import { window, type Position, type TextDocument, type TextEditor } from "vscode";
import { saveSetting, setting } from "./settings";

const WORD = /[\p{L}\p{M}\p{N}]+(?:['’-][\p{L}\p{M}\p{N}]*)*/u;

interface Offer {
  document: TextDocument;
  version: number;
  position: Position;
  text: string;
}

/** Remembers the latest suggestion, which VS Code hides as soon as the Command Palette opens. */
export class WordBlocker {
  private offer?: Offer;

  noteListed(document: TextDocument, position: Position, text: unknown): void {
    const { version } = document;
    this.offer = typeof text === "string" ? { document, version, position, text } : undefined;
  }

  /** Ghost text holds only what follows the cursor, so it may be the end of a word. */
  noteGhost(document: TextDocument, position: Position, text: unknown): void {
    if (typeof text === "string") {
      const begun = text.startsWith(" ") ? "" : wordAt(document, position);
      this.offer = { document, version: document.version, position, text: begun + text };
    }
  }

  async ask(): Promise<void> {
    const editor = window.activeTextEditor;
    const answer = await window.showInputBox({
      title: "Never suggest this word",
      prompt: "The word is added to the foreword.blockedWords setting.",
      value: editor && WORD.exec(this.textInQuestion(editor))?.[0],
      validateInput: (text) => (/\s/.test(text.trim()) ? "Enter one word." : undefined),
    });
    const word = answer?.trim();
    if (word) {
      await saveSetting("blockedWords", [...new Set([...setting("blockedWords"), word])]);
    }
  }

  private textInQuestion({ document, selection }: TextEditor): string {
    if (!selection.isEmpty) {
      return document.getText(selection);
    }
    const { offer } = this;
    const unedited = offer?.document === document && offer.version === document.version;
    if (unedited && offer.position.isEqual(selection.active)) {
      return offer.text;
    }
    return wordAt(document, selection.active);
  }
}

function wordAt(document: TextDocument, position: Position): string {
  const range = document.getWordRangeAtPosition(position, WORD);
  return range ? document.getText(range) : "";
}
