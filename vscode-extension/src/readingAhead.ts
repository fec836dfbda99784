import { commands, window, type Disposable } from "vscode";
import { wantsGhostText } from "./display";
import { isServed } from "./languages";
import type { Server } from "./server";
import { setting } from "./settings";
import type { Strip } from "./strip";

const REST_MS = 200;

/** Tells the neural model where the cursor comes to rest, and shows the answers that come late. */
export function readAhead(server: Server, strip: Strip): Disposable[] {
  let timer: NodeJS.Timeout | undefined;

  function reportCursor(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const editor = window.activeTextEditor;
      if (editor && isServed(editor.document) && setting("neural")) {
        void server.sendCursor(editor.document, editor.selection.active);
      }
    }, REST_MS);
  }

  /** What is on screen stays until the new answer takes its place. */
  function askAgain(): void {
    strip.refresh();
    const document = window.activeTextEditor?.document;
    if (document && isServed(document) && wantsGhostText(document)) {
      void commands.executeCommand("editor.action.inlineSuggest.trigger");
    }
  }

  return [
    window.onDidChangeTextEditorSelection(reportCursor),
    window.onDidChangeActiveTextEditor(reportCursor),
    server.onDidChange(reportCursor),
    server.onDidImprove(askAgain),
  ];
}
