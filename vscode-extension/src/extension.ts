import { commands, window, workspace, type ExtensionContext } from "vscode";
import { WordBlocker } from "./blocking";
import { openListAtFirstLetter, switchDisplay } from "./display";
import { isServed } from "./languages";
import { createMiddleware } from "./middleware";
import { installNeural } from "./neural";
import { Server } from "./server";
import { saveSetting, SECTION, setting } from "./settings";
import { Status } from "./status";

const SETTINGS_THAT_RESTART = ["foreword.enabled", "foreword.comments", "foreword.serverPath"];

let activeServer: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Foreword", { log: true });
  const status = new Status();
  const blocker = new WordBlocker();
  const server = new Server(status, log, createMiddleware(status, blocker));

  context.subscriptions.push(
    log,
    status,
    commands.registerCommand("foreword.toggle", () => saveSetting("enabled", !setting("enabled"))),
    commands.registerCommand("foreword.switchDisplay", switchDisplay),
    commands.registerCommand("foreword.blockWord", () => blocker.ask()),
    commands.registerCommand("foreword.installNeural", () => installNeural(server)),
    commands.registerCommand("foreword.restart", () => server.restart()),
    commands.registerCommand("foreword.showLog", () => log.show(true)),
    workspace.onDidChangeTextDocument(openListAtFirstLetter),
    workspace.onDidChangeConfiguration((change) => {
      if (SETTINGS_THAT_RESTART.some((name) => change.affectsConfiguration(name))) {
        void server.restart();
      } else if (change.affectsConfiguration(SECTION)) {
        void server.sendSettings();
      }
    }),
  );
  activeServer = server;
  onceNeeded(context, () => void server.restart());
}

/** A window with no prose in it runs no server. */
function onceNeeded(context: ExtensionContext, start: () => void): void {
  if (workspace.textDocuments.some(isServed)) {
    start();
    return;
  }
  const listener = workspace.onDidOpenTextDocument((document) => {
    if (isServed(document)) {
      listener.dispose();
      start();
    }
  });
  context.subscriptions.push(listener);
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
