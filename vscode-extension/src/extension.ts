// This is the extension's entry point. It connects the other modules to VS Code and to each other.

import { commands, languages, window, workspace, type ExtensionContext } from "vscode";
import { acceptWord } from "./acceptWord";
import { blockWord, showBlockedWords } from "./blockedWords";
import { chooseDisplay, openListAtFirstLetter, switchDisplay } from "./display";
import { isServed, PROSE } from "./languages";
import { createMiddleware } from "./middleware";
import { NeuralModels } from "./neural";
import { savePhrase } from "./phrases";
import { registerPrefetch } from "./prefetch";
import { Server } from "./server";
import { SettingErrors } from "./settingErrors";
import { saveSetting, SECTION, setting } from "./settings";
import { ShownSuggestions } from "./shownSuggestions";
import { StatusBar } from "./statusBar";
import { Strip } from "./strip";
import { wordCompletions } from "./wordCompletions";

const SETTINGS_THAT_RESTART = ["foreword.enabled", "foreword.comments", "foreword.serverPath"];

let activeServer: Server | undefined;

/** Creates the extension's parts, and registers its commands and event listeners. */
export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Foreword", { log: true });
  const statusBar = new StatusBar();
  const settingErrors = new SettingErrors(statusBar, log);
  const shown = new ShownSuggestions();
  const server = new Server(statusBar, settingErrors, log, createMiddleware(statusBar, shown));
  const strip = new Strip(server);
  const neural = new NeuralModels(server, log, context.globalState);

  const commandHandlers = {
    toggle: () => saveSetting("enabled", !setting("enabled")),
    chooseDisplay,
    switchDisplay,
    pick1: () => strip.pick(0),
    pick2: () => strip.pick(1),
    pick3: () => strip.pick(2),
    acceptWord: () => acceptWord(shown),
    blockWord: () => blockWord(shown),
    showBlockedWords,
    savePhrase,
    noteAccepted: () => neural.countAcceptedSuggestion(),
    installNeural: () => neural.chooseSize(),
    removeNeural: () => neural.remove(),
    restart: () => server.restart(),
    showLog: () => log.show(true),
    showProblem: () => settingErrors.openSetting(),
    showWalkthrough: () => showWalkthrough(`${context.extension.id}#start`),
  };

  /** Updates the context key that enables Ctrl+Right in package.json, and redraws the strip. */
  function updateServingState(): void {
    const document = window.activeTextEditor?.document;
    const isServing = server.isRunning && document !== undefined && isServed(document);
    void commands.executeCommand("setContext", "foreword.isServing", isServing);
    strip.refresh();
  }

  context.subscriptions.push(
    log,
    statusBar,
    strip,
    ...Object.entries(commandHandlers).map(([name, handler]) =>
      commands.registerCommand(`${SECTION}.${name}`, handler),
    ),
    languages.registerCompletionItemProvider(PROSE, {
      provideCompletionItems: (document, position) =>
        server.isRunning ? [] : wordCompletions(document, position),
    }),
    ...registerPrefetch(server, strip),
    server.onDidChange(updateServingState),
    window.onDidChangeActiveTextEditor(updateServingState),
    workspace.onDidOpenTextDocument(updateServingState), // also fires on a change of language
    window.onDidChangeActiveTextEditor(() => settingErrors.notifyIfWriting()),
    window.onDidChangeTextEditorSelection(() => strip.update()),
    workspace.onDidChangeTextDocument((event) => {
      // The selection event that follows an edit usually updates the strip. A forward deletion
      // moves no cursor, so it needs this timer.
      setTimeout(() => strip.update(), 20);
      return openListAtFirstLetter(server, event);
    }),
    workspace.onDidChangeConfiguration((change) => {
      if (SETTINGS_THAT_RESTART.some((name) => change.affectsConfiguration(name))) {
        void server.restart();
      } else if (change.affectsConfiguration(SECTION)) {
        void server.sendSettings();
      }
    }),
  );
  activeServer = server;
  whenFirstNeeded(context, () => void server.restart());
}

async function showWalkthrough(id: string): Promise<void> {
  // VS Code lists extensions' walkthroughs only once its Welcome page has been opened.
  await commands.executeCommand("workbench.action.openWalkthrough");
  await commands.executeCommand("workbench.action.openWalkthrough", id);
}

/** Calls `start` once a served document is open, so that a window with no prose runs no server. */
function whenFirstNeeded(context: ExtensionContext, start: () => void): void {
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
