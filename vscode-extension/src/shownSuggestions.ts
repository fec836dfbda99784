// Tracks which suggestions are on screen, for the commands that act on them.

import { Range, type Position, type TextDocument, type TextEditor } from "vscode";

/** A suggestion's text, with the document version and position that it was made for. */
interface Suggestion {
  document: TextDocument;
  version: number;
  position: Position;
  text: string;
}

/**
 * Remembers the latest ghost text and the highlighted item of the completion list.
 * VS Code has no API to read them, and it hides both when the Command Palette opens.
 */
export class ShownSuggestions {
  private listItem?: Suggestion;
  private ghost?: Suggestion;

  recordListItem(document: TextDocument, position: Position, text: unknown): void {
    this.listItem = toSuggestion(document, position, text);
  }

  recordGhostText(document: TextDocument, position: Position, text: unknown): void {
    this.ghost = toSuggestion(document, position, text);
  }

  /** Returns the highlighted list item, or "" if the text or the cursor has changed since. */
  listItemAt({ document, selection }: TextEditor): string {
    const { listItem } = this;
    const isUnedited = listItem?.document === document && listItem.version === document.version;
    return isUnedited && listItem.position.isEqual(selection.active) ? listItem.text : "";
  }

  /** Returns the part of the ghost text that is still to be typed, or "" if none is showing. */
  ghostTextAt({ document, selection }: TextEditor): string {
    const { ghost } = this;
    if (ghost?.document !== document || selection.active.isBefore(ghost.position)) {
      return "";
    }
    const typed = document.getText(new Range(ghost.position, selection.active));
    return ghost.text.startsWith(typed) ? ghost.text.slice(typed.length) : "";
  }
}

function toSuggestion(
  document: TextDocument,
  position: Position,
  text: unknown,
): Suggestion | undefined {
  const { version } = document;
  return typeof text === "string" ? { document, version, position, text } : undefined;
}
