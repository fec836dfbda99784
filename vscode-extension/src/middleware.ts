import type { Command } from "vscode";
import type { Middleware } from "vscode-languageclient/node";
import { wantsGhostText, wantsList } from "./display";
import type { Offers } from "./offers";
import { allSettings } from "./settings";
import type { Status } from "./status";

type Items<Item> = Item[] | { items: Item[] } | null | undefined;

function itemsOf<Item>(answer: Items<Item>): Item[] {
  return (Array.isArray(answer) ? answer : answer?.items) ?? [];
}

function counted<Answer extends Items<{ command?: Command }>>(answer: Answer): Answer {
  for (const item of itemsOf(answer)) {
    item.command = { command: "foreword.noteAccepted", title: "" };
  }
  return answer;
}

export function createMiddleware(status: Status, offers: Offers): Middleware {
  return {
    workspace: { configuration: ({ items }) => items.map(allSettings) },

    async provideCompletionItem(document, position, context, token, next) {
      if (!wantsList(document, context.triggerKind)) {
        return undefined;
      }
      const answer = await next(document, position, context, token);
      offers.noteListed(document, position, itemsOf(answer)[0]?.label);
      return counted(answer);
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
      offers.noteGhost(document, position, itemsOf(answer)[0]?.insertText);
      return counted(answer);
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
