import { commands, window, type Position, type TextEditor } from "vscode";
import { wantsStrip } from "./display";
import { Pick } from "./pick";
import type { Server, StripItem } from "./server";
import { StripView } from "./stripView";
import { Turns } from "./turns";

/** The strip for one version of a document and one place in it. */
interface Question {
  editor: TextEditor;
  version: number;
  position: Position;
  items: Promise<StripItem[]>;
}

/** Keeps the strip in step with the cursor, and makes picks in the order in which they came. */
export class Strip {
  private readonly view = new StripView();
  private latest?: Question;
  private lastPick?: Pick;
  private readonly turns = new Turns();
  private isOn = false;

  constructor(private readonly server: Server) {}

  /** Asks again, although nothing has moved. */
  refresh(): void {
    this.latest = undefined;
    this.update();
  }

  update(): void {
    const editor = window.activeTextEditor;
    const isOn = editor !== undefined && this.server.isRunning && wantsStrip(editor.document);
    if (isOn !== this.isOn) {
      this.isOn = isOn;
      void commands.executeCommand("setContext", "foreword.stripIsOn", isOn);
    }
    if (!isOn || editor.selections.length > 1 || !editor.selection.isEmpty) {
      this.latest = undefined;
      this.view.hide();
    } else if (!this.latest || this.latest.editor !== editor || !isCurrent(this.latest)) {
      this.ask(editor);
    }
  }

  /** A pick that outruns the strip waits for the one that belongs to its place. */
  pick(rank: number): void {
    const earlier = this.lastPick;
    const keysBefore = earlier?.keys.length;
    this.turns.take(async () => {
      this.update();
      // If it had to wait its turn and the writer typed on meanwhile, its place has gone.
      if (this.latest && earlier?.keys.length === keysBefore) {
        const { editor, position, items } = this.latest;
        this.lastPick = new Pick(editor, position, this.turns);
        await this.lastPick.make(items.then((found) => found[rank]));
      }
    });
  }

  dispose(): void {
    this.view.dispose();
  }

  private ask(editor: TextEditor): void {
    const { document, selection } = editor;
    const items = this.server.strip(document, selection.active);
    const question = { editor, version: document.version, position: selection.active, items };
    this.latest = question;
    void items.then((found) => {
      if (this.latest === question && isCurrent(question)) {
        this.view.show(editor, found.map(({ label }) => label));
      }
    });
  }
}

function isCurrent({ editor, version, position }: Question): boolean {
  return editor.document.version === version && editor.selection.active.isEqual(position);
}
