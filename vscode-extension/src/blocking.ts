import { window, type Position, type TextDocument, type TextEditor } from "vscode";
import { saveSetting, setting } from "./settings";

const WORD = /[\p{L}\p{M}\p{N}]+(?:['’-][\p{L}\p{M}\p{N}]+)*/u;

interface Offer {
  document: TextDocument;
  version: number;
  position: Position;
  text: string;
}

/** Remembers the latest suggestion, which VS Code hides as soon as the Command Palette opens. */
export class WordBlocker {
  private offer?: Offer;

  noteOffer(document: TextDocument, position: Position, text: unknown): void {
    if (typeof text === "string") {
      this.offer = { document, version: document.version, position, text };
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
    const word = document.getWordRangeAtPosition(selection.active, WORD);
    return word ? document.getText(word) : "";
  }
}
