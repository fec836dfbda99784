import { commands, window, type LogOutputChannel } from "vscode";
import {
  CloseAction,
  DidChangeConfigurationNotification,
  ErrorAction,
  LanguageClient,
  State,
  type ErrorHandler,
  type Middleware,
} from "vscode-languageclient/node";
import { servedLanguages } from "./languages";
import { forewordProgram, WORKING_FOLDER } from "./program";
import { allSettings, SECTION, setting } from "./settings";
import type { Status } from "./status";

/** The library raises several pop-ups for one failure, none with a remedy. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Server {
  private client?: LanguageClient;
  private lastRestart = Promise.resolve();

  constructor(
    private readonly status: Status,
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
    }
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
    const client: LanguageClient = new QuietClient(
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
    client.onDidChangeState(({ newState }) => {
      if (newState === State.StartFailed) {
        this.fail(client, "could not start");
      } else if (newState !== State.Stopped) {
        this.status.show(newState === State.Running ? "ready" : "starting");
      }
    });
    this.client = client;
    await client.start().catch(() => this.fail(client, "could not start"));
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
