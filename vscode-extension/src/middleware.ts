// Intercepts the language client's standard requests, to apply the display that the user chose.

import type { Command } from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { wantsGhostText, wantsList } from "./display";
import { allSettings } from "./settings";
import type { ShownSuggestions } from "./shownSuggestions";
import type { StatusBar } from "./statusBar";

type Items<Item> = Item[] | { items: Item[] } | null | undefined;

function itemsOf<Item>(result: Items<Item>): Item[] {
  return (Array.isArray(result) ? result : result?.items) ?? [];
}

/** Gives each item the command that counts it as accepted, which VS Code runs on inserting it. */
function withAcceptCommand<Result extends Items<{ command?: Command }>>(result: Result): Result {
  for (const item of itemsOf(result)) {
    item.command = { command: "foreword.noteAccepted", title: "" };
  }
  return result;
}

/**
 * Creates the language client's middleware. It drops requests for a display that is off, records
 * the suggestions shown, gives the server its settings, and sends progress to the status bar.
 */
export function createMiddleware(statusBar: StatusBar, shown: ShownSuggestions): Middleware {
  return {
    workspace: { configuration: ({ items }) => items.map(allSettings) },

    async provideCompletionItem(document, position, context, token, next) {
      if (!wantsList(document, context.triggerKind)) {
        return undefined;
      }
      const result = await next(document, position, context, token);
      shown.recordListItem(document, position, itemsOf(result)[0]?.label);
      return withAcceptCommand(result);
    },

    async provideInlineCompletionItems(document, position, context, token, next) {
      // This is the only way to learn which item of the list is highlighted.
      if (context.selectedCompletionInfo) {
        shown.recordListItem(document, position, context.selectedCompletionInfo.text);
      }
      if (!wantsGhostText(document)) {
        return undefined;
      }
      const result = await next(document, position, context, token);
      shown.recordGhostText(document, position, itemsOf(result)[0]?.insertText);
      return withAcceptCommand(result);
    },

    handleWorkDoneProgress(token, progress, next) {
      statusBar.reportProgress(token, progress);
      // Forwarding "begin" would draw a second indicator. Forwarding "end" releases the token.
      if (progress.kind === "end") {
        next(token, progress);
      }
    },
  };
}
