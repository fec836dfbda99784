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
import type { StripItem } from "./server";
import type { Turns } from "./turns";

/** VS Code refuses an edit if a key has changed the document while the edit was on its way. */
const ATTEMPTS = 10;

/** One word's way from the strip into the text, up to the key that may take its space back. */
export class Pick {
  /** Each key or paste that has added to `typed`. */
  readonly keys: string[] = [];
  /** What the writer has typed since the pick, if that is all that they have done. */
  private typed: string | undefined = "";
  /** Where that began, as an offset. */
  private origin: number;
  private own?: { offset: number; text: string };
  private onNews?: () => void;
  private readonly listeners: Disposable;

  constructor(
    private readonly editor: TextEditor,
    position: Position,
    private readonly turns: Turns,
  ) {
    this.origin = editor.document.offsetAt(position);
    this.listeners = Disposable.from(
      workspace.onDidChangeTextDocument((event) => this.noteChange(event)),
      window.onDidChangeTextEditorSelection(() => this.onNews?.()),
      window.onDidChangeActiveTextEditor(() => this.onNews?.()),
    );
  }

  async make(answer: Promise<StripItem | undefined>): Promise<void> {
    const item = await answer;
    const isIn = item !== undefined && (await this.insert(item));
    if (isIn) {
      void commands.executeCommand("foreword.noteAccepted");
    }
    if (isIn && item.takesSpaceBack) {
      this.watchSpace(item.takesSpaceBack);
    } else {
      this.end();
    }
  }

  private end(): void {
    this.listeners.dispose();
  }

  private insert({ range, newText }: StripItem): Promise<boolean> {
    const { document } = this.editor;
    const start = document.offsetAt(range.start);
    const passed = range.end.character - document.positionAt(this.origin).character;
    this.own = { offset: start, text: newText };
    return this.edit(true, (builder, typed) => {
      const end = this.origin + typed.length;
      builder.delete(this.between(start, this.origin));
      builder.insert(document.positionAt(this.origin), newText);
      builder.delete(this.between(end, end + passed));
    });
  }

  private watchSpace(marks: string): void {
    this.onNews = () => {
      const { document, selection } = this.editor;
      const isStill = document.offsetAt(selection.active) === this.origin;
      if (this.typed !== "" || !isStill || window.activeTextEditor !== this.editor) {
        this.onNews = undefined;
        this.turns.take(() => this.settleSpace(marks).finally(() => this.end()));
      }
    };
    this.onNews();
  }

  private async settleSpace(marks: string): Promise<void> {
    const key = this.keys[0]?.replace(/^\r?\n[^\n]{0,40}$/, "\n"); // Enter may bring an indent or a bullet
    if (key?.length !== 1 || !`${marks} `.includes(key)) {
      return;
    }
    await this.edit(false, (builder, typed) => {
      const end = this.origin + typed.length;
      const wordFollows = /\S/.test(this.editor.document.getText(this.between(end, end + 1)));
      builder.delete(this.between(this.origin - 1, this.origin));
      if (wordFollows && typed === key && key.trim()) {
        builder.insert(this.editor.document.positionAt(end), " ");
      }
    });
  }

  private async edit(isUndoStep: boolean, build: (edits: TextEditorEdit, typed: string) => void) {
    const stops = { undoStopBefore: isUndoStep, undoStopAfter: isUndoStep };
    for (let attempt = 0; attempt < ATTEMPTS && this.typed !== undefined; attempt++) {
      const { typed } = this;
      if (await this.editor.edit((builder) => build(builder, typed), stops)) {
        return true;
      }
    }
    return false;
  }

  private noteChange({ document, contentChanges, reason }: TextDocumentChangeEvent): void {
    const [change] = contentChanges;
    if (document !== this.editor.document || !change || this.typed === undefined) {
      return;
    }
    const { own } = this;
    const inserted = contentChanges.map(({ text }) => text).join("");
    if (own && inserted.replaceAll("\r", "") === own.text) {
      this.origin = own.offset + inserted.length;
      this.own = undefined;
    } else {
      const goesOn = change.rangeOffset === this.origin + this.typed.length && change.text;
      this.typed = goesOn && reason === undefined ? this.typed + change.text : undefined;
      if (this.typed) {
        this.keys.push(change.text);
      }
    }
    this.onNews?.();
  }

  private between(start: number, end: number): Range {
    const { document } = this.editor;
    return new Range(document.positionAt(start), document.positionAt(end));
  }
}
