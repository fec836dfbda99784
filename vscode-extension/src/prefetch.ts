// Lets the neural model process the text before the cursor ahead of the next key.

import { window, type Disposable } from "vscode";
import { isServed } from "./languages";
import type { Server } from "./server";
import { setting } from "./settings";
import type { Strip } from "./strip";

/** The cursor's position is sent once the cursor has been still for this long. */
const DEBOUNCE_MS = 200;

/**
 * Registers listeners that tell the server where the cursor has stopped, and that redraw the strip
 * when the neural model's result arrives late.
 */
export function registerPrefetch(server: Server, strip: Strip): Disposable[] {
  let timer: NodeJS.Timeout | undefined;

  function reportCursor(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const editor = window.activeTextEditor;
      if (editor && isServed(editor.document) && setting("neural")) {
        void server.sendCursor(editor.document, editor.selection.active);
      }
    }, DEBOUNCE_MS);
  }

  return [
    window.onDidChangeTextEditorSelection(reportCursor),
    window.onDidChangeActiveTextEditor(reportCursor),
    server.onDidChange(reportCursor),
    // Ghost text is not refreshed. VS Code's command for that triggers every provider explicitly,
    // and Copilot then uploads the text even where it is turned off. Instead, the server holds back
    // empty ghost text for a while: see `foreword/waitsForGhostText` in docs/protocol.md.
    server.onDidImproveSuggestions(() => strip.refresh()),
  ];
}
