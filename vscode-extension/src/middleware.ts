import type { Middleware } from "vscode-languageclient/node";
import type { WordBlocker } from "./blocking";
import { wantsGhostText, wantsList } from "./display";
import { allSettings } from "./settings";
import type { Status } from "./status";

function firstItem<Item>(answer: Item[] | { items: Item[] } | null | undefined): Item | undefined {
  return Array.isArray(answer) ? answer[0] : answer?.items[0];
}

export function createMiddleware(status: Status, blocker: WordBlocker): Middleware {
  return {
    workspace: { configuration: ({ items }) => items.map(allSettings) },

    async provideCompletionItem(document, position, context, token, next) {
      if (!wantsList(document, context.triggerKind)) {
        return undefined;
      }
      const answer = await next(document, position, context, token);
      blocker.noteListed(document, position, firstItem(answer)?.label);
      return answer;
    },

    async provideInlineCompletionItems(document, position, context, token, next) {
      if (!wantsGhostText(document)) {
        return undefined;
      }
      const answer = await next(document, position, context, token);
      blocker.noteGhost(document, position, firstItem(answer)?.insertText);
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
