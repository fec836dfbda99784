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
import { servedLanguages } from "./languages";
import type { Problem, Problems } from "./problems";
import { forewordProgram, WORKING_FOLDER } from "./program";
import { allSettings, SECTION, setting } from "./settings";
import type { Status } from "./status";

/** docs/protocol.md describes these. */
const STRIP = "foreword/strip";
const CURSOR = "foreword/cursor";
const BETTER = "foreword/better";
const PROBLEM = "foreword/problem";
const WAITS_FOR_GHOST_TEXT = "foreword/waitsForGhostText";

export interface StripItem {
  label: string;
  range: Range;
  newText: string;
  takesSpaceBack: string;
}

class ForewordClient extends LanguageClient {
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { [PROBLEM]: true, [BETTER]: true, [WAITS_FOR_GHOST_TEXT]: true };
  }

  /** The library raises several pop-ups for one failure, none with a remedy. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  private client?: LanguageClient;
  private lastRestart = Promise.resolve();
  private readonly changes = new EventEmitter<void>();
  private readonly improvements = new EventEmitter<void>();

  /** The neural model has a better answer than the one that it was too late for. */
  readonly onDidImprove = this.improvements.event;
  /** The server has started, stopped or been given settings, so its answers may differ. */
  readonly onDidChange = this.changes.event;

  constructor(
    private readonly status: Status,
    private readonly problems: Problems,
    private readonly log: LogOutputChannel,
    private readonly middleware: Middleware,
  ) {}

  /** Leaves the server stopped if Foreword is turned off. Overlapping calls take turns. */
  restart(): Promise<void> {
    this.lastRestart = this.lastRestart.then(async () => {
      await this.stop();
      if (setting("enabled")) {
        await this.start();
      } else {
        this.status.show("off");
      }
    });
    return this.lastRestart;
  }

  async sendSettings(): Promise<void> {
    await this.lastRestart;
    if (this.client?.isRunning()) {
      const settings = { [SECTION]: allSettings() };
      await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings });
      this.changes.fire();
    }
  }

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  async sendCursor(document: TextDocument, position: Position): Promise<void> {
    const { client } = this;
    if (client?.isRunning()) {
      const params = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
      await client.sendNotification(CURSOR, params);
    }
  }

  /** Empty if the server cannot answer. */
  async strip(document: TextDocument, position: Position): Promise<StripItem[]> {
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

  private async start(): Promise<void> {
    const command = forewordProgram();
    this.log.info(`Starting ${command}`);
    const errorHandler: ErrorHandler = {
      error: () => ({ action: ErrorAction.Continue, handled: true }),
      closed: async () => {
        const { action } = client.isRunning()
          ? await crashLimit.closed()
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
    const crashLimit = client.createDefaultErrorHandler();
    client.onNotification(BETTER, () => this.improvements.fire());
    client.onNotification(PROBLEM, (problem: Problem) => this.problems.note(problem));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) {
        this.problems.clear();
      }
      this.changes.fire();
      if (newState === State.StartFailed) {
        this.fail(client, "could not start");
      } else if (newState !== State.Stopped) {
        this.status.show(newState === State.Running ? "ready" : "starting");
      }
    });
    this.client = client;
    await client.start().catch(() => this.fail(client, "could not start"));
    this.changes.fire(); // now that the open documents have been sent
  }

  private fail(client: LanguageClient, problem: string): void {
    if (client === this.client) {
      this.client = undefined;
      this.status.show("failed");
      void explainFailure(problem);
    }
  }
}

async function explainFailure(problem: string): Promise<void> {
  const remedy = setting("serverPath")
    ? "Correct the foreword.serverPath setting, or clear it to use the bundled server."
    : "Reinstall the extension for this platform, or set foreword.serverPath to an installed server.";
  const choice = await window.showErrorMessage(
    `Foreword's server ${problem}. ${remedy}`,
    "Open Settings",
    "Show Log",
  );
  if (choice === "Open Settings") {
    await commands.executeCommand("workbench.action.openSettings", "foreword.serverPath");
  } else if (choice === "Show Log") {
    await commands.executeCommand("foreword.showLog");
  }
}
