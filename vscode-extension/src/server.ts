// Manages the language server's process and the connection to it.

import {
  commands,
  EventEmitter,
  window,
  type LogOutputChannel,
  type Position,
  type Range,
  type TextDocument,
} from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  LanguageClient,
  State,
  type ErrorHandler,
  type InitializeParams,
  type Middleware,
} from "vscode-languageclient/node";
import { executablePath, WORKING_FOLDER } from "./executable";
import { servedLanguages } from "./languages";
import type { SettingError, SettingErrors } from "./settingErrors";
import { allSettings, SECTION, setting } from "./settings";
import type { StatusBar } from "./statusBar";

// These are Foreword's additions to LSP, which docs/protocol.md describes.
const STRIP = "foreword/strip";
const CURSOR = "foreword/cursor";
const BETTER = "foreword/better";
const PROBLEM = "foreword/problem";
const WAITS_FOR_GHOST_TEXT = "foreword/waitsForGhostText";

/** One suggestion of the strip, with the edit that picking it makes. */
export interface StripItem {
  label: string;
  range: Range;
  newText: string;
  /** Lists the characters that, typed next, replace the space at the end of `newText`. */
  takesSpaceBack: string;
}

/** A language client that announces support for Foreword's additions to LSP. */
class ForewordClient extends LanguageClient {
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { [PROBLEM]: true, [BETTER]: true, [WAITS_FOR_GHOST_TEXT]: true };
  }

  /** Logs an error with no pop-up. The library would show several per failure, with no remedy. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** Starts, stops and restarts the server process, and sends it Foreword's own messages. */
export class Server {
  private client?: LanguageClient;
  private lastRestart = Promise.resolve();
  private readonly changeEmitter = new EventEmitter<void>();
  private readonly improvementEmitter = new EventEmitter<void>();

  /** Fires when the neural model missed a request's deadline, and now has better suggestions. */
  readonly onDidImproveSuggestions = this.improvementEmitter.event;
  /** Fires when the server starts, stops or gets new settings, so its suggestions may differ. */
  readonly onDidChange = this.changeEmitter.event;

  constructor(
    private readonly statusBar: StatusBar,
    private readonly settingErrors: SettingErrors,
    private readonly log: LogOutputChannel,
    private readonly middleware: Middleware,
  ) {}

  /** Stops the server, and starts it again if Foreword is on. Overlapping calls run in order. */
  restart(): Promise<void> {
    this.lastRestart = this.lastRestart.then(async () => {
      await this.stop();
      if (setting("enabled")) {
        await this.start();
      } else {
        this.statusBar.setState("off");
      }
    });
    return this.lastRestart;
  }

  async sendSettings(): Promise<void> {
    await this.lastRestart;
    if (this.client?.isRunning()) {
      const settings = { [SECTION]: allSettings() };
      await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings });
      this.changeEmitter.fire();
    }
  }

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  /** Tells the server where the cursor is, so that the neural model can prefetch. */
  async sendCursor(document: TextDocument, position: Position): Promise<void> {
    const { client } = this;
    if (client?.isRunning()) {
      const params = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
      await client.sendNotification(CURSOR, params);
    }
  }

  /** Returns the strip's items for a position, or none if the server is stopped or fails. */
  async requestStrip(document: TextDocument, position: Position): Promise<StripItem[]> {
    const { client } = this;
    if (!client?.isRunning()) {
      return [];
    }
    const params = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
    const items = await client.sendRequest<StripItem[]>(STRIP, params).catch(() => []);
    const converter = client.protocol2CodeConverter;
    return items.map((item) => ({ ...item, range: converter.asRange(item.range) }));
  }

  async stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => this.log.warn(String(error)));
  }

  /** Launches the server under a new language client. A failure is shown to the user, not thrown. */
  private async start(): Promise<void> {
    const command = executablePath();
    this.log.info(`Starting ${command}`);
    const errorHandler: ErrorHandler = {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      // The library's own handler restarts a crashed server, until it has crashed too often.
      closed: async () => {
        const { action } = client.isRunning()
          ? await defaultHandler.closed()
          : { action: CloseAction.DoNotRestart };
        if (action === CloseAction.DoNotRestart) {
          this.fail(client, client.isRunning() ? "keeps stopping" : "could not start");
        }
        return { action, handled: true };
      },
    };
    const client: LanguageClient = new ForewordClient(
      SECTION,
      "Foreword",
      { command, args: ["serve"], options: { cwd: WORKING_FOLDER } },
      {
        documentSelector: servedLanguages().map((language) => ({ language })),
        initializationOptions: allSettings,
        initializationFailedHandler: () => false,
        outputChannel: this.log,
        middleware: this.middleware,
        errorHandler,
      },
    );
    const defaultHandler = client.createDefaultErrorHandler();
    client.onNotification(BETTER, () => this.improvementEmitter.fire());
    client.onNotification(PROBLEM, (error: SettingError) => this.settingErrors.update(error));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) {
        this.settingErrors.clear();
      }
      this.changeEmitter.fire();
      if (newState === State.StartFailed) {
        this.fail(client, "could not start");
      } else if (newState !== State.Stopped) {
        this.statusBar.setState(newState === State.Running ? "ready" : "starting");
      }
    });
    this.client = client;
    await client.start().catch(() => this.fail(client, "could not start"));
    this.changeEmitter.fire(); // now that the open documents have been sent
  }

  /** Reports a client's failure once. A client that has been stopped or replaced is ignored. */
  private fail(client: LanguageClient, symptom: string): void {
    if (client === this.client) {
      this.client = undefined;
      this.statusBar.setState("failed");
      void showFailure(symptom);
    }
  }
}

async function showFailure(symptom: string): Promise<void> {
  const remedy = setting("serverPath")
    ? "Correct the foreword.serverPath setting, or clear it to use the bundled server."
    : "Reinstall the extension for this platform, or set foreword.serverPath to an installed server.";
  const choice = await window.showErrorMessage(
    `Foreword's server ${symptom}. ${remedy}`,
    "Open Settings",
    "Show Log",
  );
  if (choice === "Open Settings") {
    await commands.executeCommand("workbench.action.openSettings", "foreword.serverPath");
  } else if (choice === "Show Log") {
    await commands.executeCommand("foreword.showLog");
  }
}
