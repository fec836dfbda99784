import { execFile } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { promisify } from "node:util";
import { ProgressLocation, window, type CancellationToken, type Progress } from "vscode";
import { forewordProgram, WORKING_FOLDER } from "./program";
import type { Server } from "./server";
import { saveSetting, setting } from "./settings";

const OFFER =
  "This downloads SmolLM2-135M (272 MB) from huggingface.co into your Hugging Face folder. " +
  "After that it runs offline, and your text stays on this computer.";

export async function installNeural(server: Server): Promise<void> {
  const question = "Install Foreword's neural model?";
  if (!(await window.showInformationMessage(question, { modal: true, detail: OFFER }, "Download"))) {
    return;
  }
  const installed = await window.withProgress(
    { location: ProgressLocation.Notification, title: "Foreword", cancellable: true },
    runInstaller,
  );
  if (installed) {
    await (setting("neural") ? server.restart() : saveSetting("neural", true));
    void window.showInformationMessage("Foreword's neural model is installed and turned on.");
  }
}

async function runInstaller(
  progress: Progress<{ message: string; increment: number }>,
  cancellation: CancellationToken,
): Promise<boolean> {
  const installer = promisify(execFile)(forewordProgram(), ["neural", "install", "--porcelain"], {
    cwd: WORKING_FOLDER,
    maxBuffer: Infinity,
    windowsHide: true,
  });
  cancellation.onCancellationRequested(() => installer.child.kill());

  let shown = 0;
  createInterface(installer.child.stdout as Readable).on("line", (line) => {
    const { message, percent } = JSON.parse(line) as { message: string; percent: number };
    progress.report({ message, increment: percent - shown });
    shown = percent;
  });

  try {
    await installer;
    return true;
  } catch (error) {
    if (!cancellation.isCancellationRequested) {
      const { stderr, message } = error as Error & { stderr: string };
      void window.showErrorMessage(`The neural model was not installed. ${stderr || message}`);
    }
    return false;
  }
}
