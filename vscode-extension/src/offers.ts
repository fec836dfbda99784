import { Range, type Position, type TextDocument, type TextEditor } from "vscode";

interface Offer {
  document: TextDocument;
  version: number;
  position: Position;
  text: string;
}

/** Remembers what is on offer, which VS Code does not tell, and hides when the palette opens. */
export class Offers {
  private listed?: Offer;
  private ghost?: Offer;

  noteListed(document: TextDocument, position: Position, text: unknown): void {
    this.listed = offerOf(document, position, text);
  }

  noteGhost(document: TextDocument, position: Position, text: unknown): void {
    this.ghost = offerOf(document, position, text);
  }

  /** The highlighted row of the list at the cursor. */
  listedAt({ document, selection }: TextEditor): string {
    const { listed } = this;
    const unedited = listed?.document === document && listed.version === document.version;
    return unedited && listed.position.isEqual(selection.active) ? listed.text : "";
  }

  /** What is left of the ghost text at the cursor. */
  ghostAt({ document, selection }: TextEditor): string {
    const { ghost } = this;
    if (ghost?.document !== document || selection.active.isBefore(ghost.position)) {
      return "";
    }
    const typed = document.getText(new Range(ghost.position, selection.active));
    return ghost.text.startsWith(typed) ? ghost.text.slice(typed.length) : "";
  }
}

function offerOf(document: TextDocument, position: Position, text: unknown): Offer | undefined {
  const { version } = document;
  return typeof text === "string" ? { document, version, position, text } : undefined;
}
