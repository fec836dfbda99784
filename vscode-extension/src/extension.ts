import { commands, languages, window, workspace, type ExtensionContext } from "vscode";
import { blockWord, showBlockedWords } from "./blocking";
import { chooseDisplay, openListAtFirstLetter, switchDisplay } from "./display";
import { isServed, PROSE } from "./languages";
import { createMiddleware } from "./middleware";
import { NeuralModels } from "./neural";
import { Offers } from "./offers";
import { savePhrase } from "./phrases";
import { Problems } from "./problems";
import { readAhead } from "./readingAhead";
import { Server } from "./server";
import { saveSetting, SECTION, setting } from "./settings";
import { Status } from "./status";
import { Strip } from "./strip";
import { acceptWord, documentWords } from "./words";

const SETTINGS_THAT_RESTART = ["foreword.enabled", "foreword.comments", "foreword.serverPath"];

let activeServer: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Foreword", { log: true });
  const status = new Status();
  const problems = new Problems(status, log);
  const offers = new Offers();
  const server = new Server(status, problems, log, createMiddleware(status, offers));
  const strip = new Strip(server);
  const neural = new NeuralModels(server, log, context.globalState);

  const handlers = {
    toggle: () => saveSetting("enabled", !setting("enabled")),
    chooseDisplay,
    switchDisplay,
    pick1: () => strip.pick(0),
    pick2: () => strip.pick(1),
    pick3: () => strip.pick(2),
    acceptWord: () => acceptWord(offers),
    blockWord: () => blockWord(offers),
    showBlockedWords,
    savePhrase,
    noteAccepted: () => neural.noteAccepted(),
    installNeural: () => neural.choose(),
    removeNeural: () => neural.remove(),
    restart: () => server.restart(),
    showLog: () => log.show(true),
    showProblem: () => problems.openSetting(),
    showWalkthrough: () => showWalkthrough(`${context.extension.id}#start`),
  };

  function noteWhetherServing(): void {
    const document = window.activeTextEditor?.document;
    const isServing = server.isRunning && document !== undefined && isServed(document);
    void commands.executeCommand("setContext", "foreword.isServing", isServing);
    strip.refresh();
  }

  context.subscriptions.push(
    log,
    status,
    strip,
    ...Object.entries(handlers).map(([name, handler]) =>
      commands.registerCommand(`${SECTION}.${name}`, handler),
    ),
    languages.registerCompletionItemProvider(PROSE, {
      provideCompletionItems: (document, at) => (server.isRunning ? [] : documentWords(document, at)),
    }),
    ...readAhead(server, strip),
    server.onDidChange(noteWhetherServing),
    window.onDidChangeActiveTextEditor(noteWhetherServing),
    workspace.onDidOpenTextDocument(noteWhetherServing), // which a change of language raises too
    window.onDidChangeActiveTextEditor(() => problems.announce()),
    window.onDidChangeTextEditorSelection(() => strip.update()),
    workspace.onDidChangeTextDocument((event) => {
      // The cursor's move is reported just after the edit. Only a deletion ahead of it has none.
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
  onceNeeded(context, () => void server.restart());
}

async function showWalkthrough(id: string): Promise<void> {
  // VS Code lists extensions' walkthroughs only once its Welcome page has been opened.
  await commands.executeCommand("workbench.action.openWalkthrough");
  await commands.executeCommand("workbench.action.openWalkthrough", id);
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
