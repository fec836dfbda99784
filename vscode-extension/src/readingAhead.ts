import { window, type Disposable } from "vscode";
import { isServed } from "./languages";
import type { Server } from "./server";
import { setting } from "./settings";
import type { Strip } from "./strip";

const REST_MS = 200;

/** Tells the neural model where the cursor comes to rest, and redraws the strip for a late answer. */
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

  return [
    window.onDidChangeTextEditorSelection(reportCursor),
    window.onDidChangeActiveTextEditor(reportCursor),
    server.onDidChange(reportCursor),
    // Ghost text is not refreshed. VS Code's command for that asks every provider explicitly, and
    // Copilot then sends the text away even where it is turned off. The server waits instead.
    server.onDidImprove(() => strip.refresh()),
  ];
}
