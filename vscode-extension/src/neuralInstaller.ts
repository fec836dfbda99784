// Runs the `foreword neural` command for the extension.

import { execFile } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { promisify } from "node:util";
import { ProgressLocation, window, workspace, type LogOutputChannel } from "vscode";
import { executablePath, WORKING_FOLDER } from "./executable";

/** One size of the neural model, as `foreword neural list --json` describes it. */
export interface ModelSize {
  name: string;
  repository: string;
  downloadMb: number;
  diskMb: number;
  memoryMb: number;
  /** Gives the percentage of next words that are the first suggestion, with this model. */
  top1: number;
  /** Gives the same percentage with no neural model. */
  top1WithNone: number;
  installed: boolean;
  recommended: boolean;
}

/** Lists, installs and removes neural models. A method throws if its command fails. */
export class NeuralInstaller {
  constructor(private readonly log: LogOutputChannel) {}

  async listSizes(): Promise<ModelSize[]> {
    return JSON.parse(await this.outputOf(startCommand("list", "--json"))) as ModelSize[];
  }

  async remove(size: ModelSize): Promise<void> {
    await this.outputOf(startCommand("remove", "--size", size.name));
  }

  /**
   * Downloads a model, or installs it from `folder`, and shows the progress in a notification.
   * Returns false if the user cancelled.
   */
  async install(size: ModelSize, folder?: string): Promise<boolean> {
    const options = { location: ProgressLocation.Notification, title: "Foreword", cancellable: true };
    return window.withProgress(options, async (progress, cancellation) => {
      const source = folder ? [folder] : [];
      const run = startCommand("install", "--porcelain", "--size", size.name, ...source);
      cancellation.onCancellationRequested(() => run.child.kill());
      let reportedPercent = 0;
      createInterface(run.child.stdout as Readable).on("line", (line) => {
        const { message, percent } = JSON.parse(line) as { message: string; percent: number };
        progress.report({ message, increment: percent - reportedPercent });
        reportedPercent = percent;
      });
      try {
        await this.outputOf(run);
        return true;
      } catch (error) {
        if (cancellation.isCancellationRequested) {
          return false;
        }
        throw error;
      }
    });
  }

  /** Returns a command's output. If it fails, logs the whole error and throws its last line. */
  private async outputOf(run: Promise<{ stdout: string }>): Promise<string> {
    try {
      return (await run).stdout;
    } catch (error) {
      const { stderr, message } = error as Error & { stderr?: string };
      this.log.error(message);
      const lastLine = (stderr?.trim() || message).split("\n").at(-1) ?? "";
      throw new Error(lastLine.replace(/^Error: /, ""), { cause: error });
    }
  }
}

/** Starts `foreword neural` with the proxy from the user's own settings, never a workspace's. */
function startCommand(...args: string[]) {
  const proxy = workspace.getConfiguration("http").inspect<string>("proxy")?.globalValue;
  return promisify(execFile)(executablePath(), ["neural", ...args], {
    cwd: WORKING_FOLDER,
    env: proxy ? { ...process.env, HTTPS_PROXY: proxy } : process.env,
    maxBuffer: Infinity,
    windowsHide: true,
  });
}
