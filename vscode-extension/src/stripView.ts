// Renders the strip, as a text decoration and as a status bar item.

import { Range, StatusBarAlignment, ThemeColor, window, type TextEditor } from "vscode";

const MAX_LABEL_LENGTH = 24; // characters

/**
 * This CSS places the strip under the line. Decorations have no option for position, but VS Code
 * copies `textDecoration` into a style sheet as it is, so more declarations can follow "none;".
 * `round` moves the strip in steps of 16 characters, so that it holds still while a word is typed.
 * The first `left` is the fallback for browsers that lack `round`.
 */
const UNDER_THE_LINE =
  "none; position: absolute; top: 100%; left: max(0px, 100% - 40ch); " +
  "left: max(0px, round(down, 100% - 24ch, 16ch)); white-space: pre; border-radius: 3px";
const AFTER_THE_LINE = "none; margin-left: 2ch; white-space: pre; border-radius: 3px";

/**
 * Draws the strip under the cursor's line if the next line is blank, and otherwise after the line.
 * The status bar shows a copy, in case that spot is scrolled out of view.
 */
export class StripView {
  private readonly statusItem = window.createStatusBarItem("strip", StatusBarAlignment.Left);
  private readonly decoration = window.createTextEditorDecorationType({
    after: {
      color: new ThemeColor("editor.foreground"),
      backgroundColor: new ThemeColor("editorInlayHint.background"),
    },
  });
  private editor?: TextEditor;

  constructor() {
    this.statusItem.name = "Foreword's strip";
  }

  /** Draws the labels with their numbers, or hides the strip if there are none. */
  show(editor: TextEditor, labels: string[]): void {
    if (editor !== this.editor || labels.length === 0) {
      this.hide();
    }
    if (labels.length === 0) {
      return;
    }
    const contentText = labels.map((label, index) => ` ${index + 1} ${truncate(label)} `).join(" ");
    const { document, selection } = editor;
    const { end } = document.lineAt(selection.active).range;
    const isLastLine = end.line === document.lineCount - 1;
    const hasRoomUnder = isLastLine || document.lineAt(end.line + 1).isEmptyOrWhitespace;
    const after = { contentText, textDecoration: hasRoomUnder ? UNDER_THE_LINE : AFTER_THE_LINE };
    editor.setDecorations(this.decoration, [{ range: new Range(end, end), renderOptions: { after } }]);
    this.editor = editor;
    this.statusItem.text = contentText.replaceAll("$(", "\\$("); // "$(" starts an icon
    this.statusItem.show();
  }

  hide(): void {
    this.editor?.setDecorations(this.decoration, []);
    this.editor = undefined;
    this.statusItem.hide();
  }

  dispose(): void {
    this.decoration.dispose();
    this.statusItem.dispose();
  }
}

function truncate(label: string): string {
  const characters = Array.from(label);
  const isLong = characters.length > MAX_LABEL_LENGTH;
  return isLong ? `${characters.slice(0, MAX_LABEL_LENGTH - 1).join("")}…` : label;
}
