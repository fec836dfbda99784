// Applies a pick from the strip to the document, while the user may be typing on.

import {
  commands,
  Disposable,
  Range,
  window,
  workspace,
  type Position,
  type TextDocumentChangeEvent,
  type TextEditor,
  type TextEditorEdit,
} from "vscode";
import type { SerialQueue } from "./serialQueue";
import type { StripItem } from "./server";

/** An edit is tried this often, since VS Code rejects it if a key changes the document first. */
const MAX_ATTEMPTS = 10;

/** Matches what Enter inserts: a line break, and perhaps an indent or a bullet, as in "\n  - ". */
const ENTER = /^\r?\n[^\n]{0,40}$/;

/**
 * Inserts one word of the strip with its space, and removes the space if the next key calls for it.
 * For example, picking "you" after "Thank " gives "Thank you ", and "." then gives "Thank you.".
 *
 * Edits are asynchronous, so keys may reach the document first. Each edit goes around their text.
 */
export class Pick {
  /** Holds the text of each key or paste that has added to `typed`. */
  readonly keystrokes: string[] = [];
  /** Holds the text typed since the pick. Any other edit makes it undefined, and stops our edits. */
  private typed: string | undefined = "";
  /** Holds the offset at which `typed` starts. Inserting the word moves it past the word. */
  private anchor: number;
  /** Describes our own insertion until its change event arrives, to tell it from typing. */
  private pendingInsert?: { offset: number; text: string };
  /** Runs after each edit, cursor move or change of editor, while the space is being watched. */
  private onActivity?: () => void;
  private readonly listeners: Disposable;

  constructor(
    private readonly editor: TextEditor,
    position: Position,
    private readonly queue: SerialQueue,
  ) {
    this.anchor = editor.document.offsetAt(position);
    this.listeners = Disposable.from(
      workspace.onDidChangeTextDocument((event) => this.trackChange(event)),
      window.onDidChangeTextEditorSelection(() => this.onActivity?.()),
      window.onDidChangeActiveTextEditor(() => this.onActivity?.()),
    );
  }

  /** Inserts the item once the server has sent it, and then watches the space after it. */
  async apply(pendingItem: Promise<StripItem | undefined>): Promise<void> {
    const item = await pendingItem;
    const isInserted = item !== undefined && (await this.insert(item));
    if (isInserted) {
      void commands.executeCommand("foreword.noteAccepted");
    }
    if (isInserted && item.takesSpaceBack) {
      this.watchSpace(item.takesSpaceBack);
    } else {
      this.dispose();
    }
  }

  private dispose(): void {
    this.listeners.dispose();
  }

  /** Replaces the item's range with its text, and keeps whatever was typed meanwhile after it. */
  private insert({ range, newText }: StripItem): Promise<boolean> {
    const { document } = this.editor;
    const start = document.offsetAt(range.start);
    const lengthAfterCursor = range.end.character - document.positionAt(this.anchor).character;
    this.pendingInsert = { offset: start, text: newText };
    return this.editWithRetries({ isUndoStep: true }, (builder, typed) => {
      const typedEnd = this.anchor + typed.length;
      builder.delete(this.rangeBetween(start, this.anchor));
      builder.insert(document.positionAt(this.anchor), newText);
      builder.delete(this.rangeBetween(typedEnd, typedEnd + lengthAfterCursor));
    });
  }

  /** Waits for the user's next action, then adjusts the pick's space and stops listening. */
  private watchSpace(takesSpaceBack: string): void {
    this.onActivity = () => {
      const { document, selection } = this.editor;
      const hasMoved = document.offsetAt(selection.active) !== this.anchor;
      if (this.typed !== "" || hasMoved || window.activeTextEditor !== this.editor) {
        this.onActivity = undefined;
        this.queue.enqueue(() => this.adjustSpace(takesSpaceBack).finally(() => this.dispose()));
      }
    };
    this.onActivity();
  }

  /** Removes the pick's space if the first key after it was a space or is in `takesSpaceBack`. */
  private async adjustSpace(takesSpaceBack: string): Promise<void> {
    const key = this.keystrokes[0]?.replace(ENTER, "\n");
    if (key?.length !== 1 || !(key === " " || takesSpaceBack.includes(key))) {
      return;
    }
    const { document } = this.editor;
    await this.editWithRetries({ isUndoStep: false }, (builder, typed) => {
      const typedEnd = this.anchor + typed.length;
      const wordFollows = /\S/.test(document.getText(this.rangeBetween(typedEnd, typedEnd + 1)));
      builder.delete(this.rangeBetween(this.anchor - 1, this.anchor));
      // Before a word, the space moves behind the punctuation: "you ,all" becomes "you, all".
      if (wordFollows && typed === key && key.trim()) {
        builder.insert(document.positionAt(typedEnd), " ");
      }
    });
  }

  /** Makes an edit, rebuilding it each time that a key gets in first. Returns whether it was made. */
  private async editWithRetries(
    { isUndoStep }: { isUndoStep: boolean },
    build: (builder: TextEditorEdit, typed: string) => void,
  ): Promise<boolean> {
    const undoStops = { undoStopBefore: isUndoStep, undoStopAfter: isUndoStep };
    for (let attempt = 0; attempt < MAX_ATTEMPTS && this.typed !== undefined; attempt++) {
      const { typed } = this;
      if (await this.editor.edit((builder) => build(builder, typed), undoStops)) {
        return true;
      }
    }
    return false;
  }

  /** Classifies a change as our own insertion, as more typing, or as some other edit. */
  private trackChange({ document, contentChanges, reason }: TextDocumentChangeEvent): void {
    const [change] = contentChanges;
    if (document !== this.editor.document || !change || this.typed === undefined) {
      return;
    }
    const { pendingInsert } = this;
    const inserted = contentChanges.map(({ text }) => text).join("");
    const isUndoOrRedo = reason !== undefined;
    const extendsTyped = change.rangeOffset === this.anchor + this.typed.length && change.text !== "";
    if (pendingInsert && inserted.replaceAll("\r", "") === pendingInsert.text) {
      this.anchor = pendingInsert.offset + inserted.length;
      this.pendingInsert = undefined;
    } else if (extendsTyped && !isUndoOrRedo) {
      this.typed += change.text;
      this.keystrokes.push(change.text);
    } else {
      this.typed = undefined;
    }
    this.onActivity?.();
  }

  private rangeBetween(start: number, end: number): Range {
    const { document } = this.editor;
    return new Range(document.positionAt(start), document.positionAt(end));
  }
}
