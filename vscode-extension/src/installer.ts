import { execFile } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { promisify } from "node:util";
import { ProgressLocation, window, workspace, type LogOutputChannel } from "vscode";
import { forewordProgram, WORKING_FOLDER } from "./program";

/** A row of `foreword neural list --json`. */
export interface Size {
  name: string;
  repository: string;
  downloadMb: number;
  diskMb: number;
  memoryMb: number;
  top1: number;
  top1WithNone: number;
  installed: boolean;
  recommended: boolean;
}

/** Runs `foreword neural`. A failure is logged whole, and thrown with its cause alone. */
export class Installer {
  constructor(private readonly log: LogOutputChannel) {}

  async sizes(): Promise<Size[]> {
    return JSON.parse(await this.finish(start("list", "--json"))) as Size[];
  }

  async remove(size: Size): Promise<void> {
    await this.finish(start("remove", "--size", size.name));
  }

  /** False if the user cancelled it. */
  async install(size: Size, folder?: string): Promise<boolean> {
    const options = { location: ProgressLocation.Notification, title: "Foreword", cancellable: true };
    return window.withProgress(options, async (progress, cancellation) => {
      const run = start("install", "--porcelain", "--size", size.name, ...(folder ? [folder] : []));
      cancellation.onCancellationRequested(() => run.child.kill());
      let shown = 0;
      createInterface(run.child.stdout as Readable).on("line", (line) => {
        const { message, percent } = JSON.parse(line) as { message: string; percent: number };
        progress.report({ message, increment: percent - shown });
        shown = percent;
      });
      try {
        await this.finish(run);
        return true;
      } catch (error) {
        if (cancellation.isCancellationRequested) {
          return false;
        }
        throw error;
      }
    });
  }

  private async finish(run: Promise<{ stdout: string }>): Promise<string> {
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

function start(...args: string[]) {
  const proxy = workspace.getConfiguration("http").inspect<string>("proxy")?.globalValue;
  return promisify(execFile)(forewordProgram(), ["neural", ...args], {
    cwd: WORKING_FOLDER,
    env: proxy ? { ...process.env, HTTPS_PROXY: proxy } : process.env,
    maxBuffer: Infinity,
    windowsHide: true,
  });
}
