import { Range, StatusBarAlignment, ThemeColor, window, type TextEditor } from "vscode";

const LONGEST_LABEL = 24; // characters

/**
 * A decoration has no option for its place, but this one's value goes into its style sheet whole.
 * The strip follows the text in steps, so that it holds still while a word is typed.
 */
const UNDER_THE_LINE =
  "none; position: absolute; top: 100%; left: max(0px, 100% - 40ch); " +
  "left: max(0px, round(down, 100% - 24ch, 16ch)); white-space: pre; border-radius: 3px";
const AFTER_THE_LINE = "none; margin-left: 2ch; white-space: pre; border-radius: 3px";

/** Draws the strip where there is no text, and in the status bar in case that is out of sight. */
export class StripView {
  private readonly mirror = window.createStatusBarItem("strip", StatusBarAlignment.Left);
  private readonly decoration = window.createTextEditorDecorationType({
    after: {
      color: new ThemeColor("editor.foreground"),
      backgroundColor: new ThemeColor("editorInlayHint.background"),
    },
  });
  private editor?: TextEditor;

  constructor() {
    this.mirror.name = "Foreword's strip";
  }

  show(editor: TextEditor, labels: string[]): void {
    if (editor !== this.editor || labels.length === 0) {
      this.hide();
    }
    if (labels.length === 0) {
      return;
    }
    const contentText = labels.map((label, rank) => ` ${rank + 1} ${shortened(label)} `).join(" ");
    const { document, selection } = editor;
    const { end } = document.lineAt(selection.active).range;
    const isLast = end.line === document.lineCount - 1;
    const hasRoomUnder = isLast || document.lineAt(end.line + 1).isEmptyOrWhitespace;
    const after = { contentText, textDecoration: hasRoomUnder ? UNDER_THE_LINE : AFTER_THE_LINE };
    editor.setDecorations(this.decoration, [{ range: new Range(end, end), renderOptions: { after } }]);
    this.editor = editor;
    this.mirror.text = contentText.replaceAll("$(", "\\$("); // which would be an icon
    this.mirror.show();
  }

  hide(): void {
    this.editor?.setDecorations(this.decoration, []);
    this.editor = undefined;
    this.mirror.hide();
  }

  dispose(): void {
    this.decoration.dispose();
    this.mirror.dispose();
  }
}

function shortened(label: string): string {
  const characters = Array.from(label);
  const isLong = characters.length > LONGEST_LABEL;
  return isLong ? `${characters.slice(0, LONGEST_LABEL - 1).join("")}…` : label;
}
