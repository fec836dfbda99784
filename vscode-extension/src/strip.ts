// Controls the strip: three numbered suggestions, each of which one key picks.

import { commands, window, type Position, type TextEditor } from "vscode";
import { wantsStrip } from "./display";
import { Pick } from "./pick";
import { SerialQueue } from "./serialQueue";
import type { Server, StripItem } from "./server";
import { StripView } from "./stripView";

/** A request for the strip at one position in one version of a document. */
interface StripRequest {
  editor: TextEditor;
  version: number;
  position: Position;
  items: Promise<StripItem[]>;
}

/** Keeps the strip in step with the cursor, and applies picks in the order in which they came. */
export class Strip {
  private readonly view = new StripView();
  private latest?: StripRequest;
  private lastPick?: Pick;
  private readonly queue = new SerialQueue();
  private isOn = false;

  constructor(private readonly server: Server) {}

  /** Requests the strip again, even if the text and the cursor are unchanged. */
  refresh(): void {
    this.latest = undefined;
    this.update();
  }

  /** Requests the strip if the text or the cursor has changed, or hides it if it does not apply. */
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
      this.request(editor);
    }
  }

  /**
   * Inserts the strip's item at `index`, counted from 0.
   * If the strip for the current position has not arrived yet, the pick waits for it.
   */
  pick(index: number): void {
    const previousPick = this.lastPick;
    const keystrokeCount = previousPick?.keystrokes.length;
    this.queue.enqueue(async () => {
      this.update();
      // If the user typed while this pick was queued, the position that it was meant for has gone.
      const typedMeanwhile = previousPick?.keystrokes.length !== keystrokeCount;
      if (this.latest && !typedMeanwhile) {
        const { editor, position, items } = this.latest;
        this.lastPick = new Pick(editor, position, this.queue);
        await this.lastPick.apply(items.then((found) => found[index]));
      }
    });
  }

  dispose(): void {
    this.view.dispose();
  }

  private request(editor: TextEditor): void {
    const { document, selection } = editor;
    const items = this.server.requestStrip(document, selection.active);
    const request = { editor, version: document.version, position: selection.active, items };
    this.latest = request;
    void items.then((found) => {
      if (this.latest === request && isCurrent(request)) {
        this.view.show(editor, found.map(({ label }) => label));
      }
    });
  }
}

function isCurrent({ editor, version, position }: StripRequest): boolean {
  return editor.document.version === version && editor.selection.active.isEqual(position);
}
