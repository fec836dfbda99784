import type { Middleware } from "vscode-languageclient/node";
import { wantsGhostText, wantsList } from "./display";
import type { Offers } from "./offers";
import { allSettings } from "./settings";
import type { Status } from "./status";

function firstItem<Item>(answer: Item[] | { items: Item[] } | null | undefined): Item | undefined {
  return Array.isArray(answer) ? answer[0] : answer?.items[0];
}

export function createMiddleware(status: Status, offers: Offers): Middleware {
  return {
    workspace: { configuration: ({ items }) => items.map(allSettings) },

    async provideCompletionItem(document, position, context, token, next) {
      if (!wantsList(document, context.triggerKind)) {
        return undefined;
      }
      const answer = await next(document, position, context, token);
      offers.noteListed(document, position, firstItem(answer)?.label);
      return answer;
    },

    async provideInlineCompletionItems(document, position, context, token, next) {
      // This is the one way to learn which row of the list is highlighted.
      if (context.selectedCompletionInfo) {
        offers.noteListed(document, position, context.selectedCompletionInfo.text);
      }
      if (!wantsGhostText(document)) {
        return undefined;
      }
      const answer = await next(document, position, context, token);
      offers.noteGhost(document, position, firstItem(answer)?.insertText);
      return answer;
    },

    handleWorkDoneProgress(token, progress, next) {
      status.track(token, progress);
      // Passing on the start would draw a second indicator; the end releases the token.
      if (progress.kind === "end") {
        next(token, progress);
      }
    },
  };
}
