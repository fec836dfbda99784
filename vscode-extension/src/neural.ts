// Implements the commands that install and remove the optional neural model, and the one-time offer
// to download it.

import { window, type LogOutputChannel, type Memento } from "vscode";
import { NeuralInstaller, type ModelSize } from "./neuralInstaller";
import type { Server } from "./server";
import { escapeLinks } from "./settingErrors";
import { saveSetting, setting } from "./settings";

const ACCEPTED_COUNT_KEY = "acceptedSuggestions";
const ACCEPTED_BEFORE_OFFER = 5;
const DOWNLOAD_NOTICE =
  "It is downloaded from huggingface.co, and then runs offline on this computer.";

/** Asks the user about neural models, and keeps the settings and the server in step with them. */
export class NeuralModels {
  private readonly installer: NeuralInstaller;
  private isInstalling = false;

  constructor(
    private readonly server: Server,
    private readonly log: LogOutputChannel,
    private readonly globalState: Memento,
  ) {
    this.installer = new NeuralInstaller(log);
  }

  /**
   * Counts an accepted suggestion, and offers the neural model when the count reaches a threshold.
   * The stored count stops there, so the offer is made only once, whatever the answer.
   */
  countAcceptedSuggestion(): void {
    const accepted = this.globalState.get(ACCEPTED_COUNT_KEY, 0) + 1;
    if (accepted <= ACCEPTED_BEFORE_OFFER) {
      void this.globalState.update(ACCEPTED_COUNT_KEY, accepted);
    }
    if (accepted === ACCEPTED_BEFORE_OFFER && !setting("neural")) {
      // The user did not ask for this, so a failure goes only to the log.
      this.offerDownload().catch(() => undefined);
    }
  }

  /** Lets the user choose a size, downloads it if need be, and turns it on. */
  async chooseSize(): Promise<void> {
    if (this.isInstalling) {
      void window.showInformationMessage("A neural model is being installed already.");
      return;
    }
    const sizes = await this.installer.listSizes();
    const anyIsRecommended = sizes.some((size) => size.recommended);
    const otherwise = anyIsRecommended ? "" : "too slow on this processor";
    const items = sizes.map((size) => ({
      size,
      label: `${size.installed ? "Use" : "Download"} ${size.name}`,
      description: size.recommended ? "recommended for this computer" : otherwise,
      detail: describe(size),
    }));
    const options = { title: "Foreword's neural model", placeHolder: DOWNLOAD_NOTICE };
    const size = (await window.showQuickPick(items, options))?.size;
    if (!size) {
      return;
    }
    // Choosing the size that is already in use is the way to repair a damaged download.
    const isInUse = setting("neural") && ["auto", size.name].includes(setting("neuralSize"));
    if (!size.installed || (isInUse && (await confirmRedownload()))) {
      await this.install(size);
    } else {
      await this.enable(size);
    }
  }

  /** Lets the user choose an installed size, deletes it, and resets settings that relied on it. */
  async remove(): Promise<void> {
    const installed = (await this.installer.listSizes()).filter((size) => size.installed);
    const items = installed.map((size) => ({
      size,
      label: size.name,
      detail: formatMegabytes(size.diskMb),
    }));
    const placeHolder = items.length > 0 ? "Choose one to delete" : "None is installed";
    const size = (await window.showQuickPick(items, { placeHolder }))?.size;
    if (!size) {
      return;
    }
    await this.server.stop(); // Windows cannot delete a file that is in use
    try {
      await this.installer.remove(size);
      if (setting("neuralSize") === size.name) {
        await saveSetting("neuralSize");
      }
      if (installed.length === 1) {
        await saveSetting("neural");
      }
    } finally {
      await this.server.restart();
    }
    void window.showInformationMessage(`The ${size.name} neural model has been removed.`);
  }

  /** Offers the recommended size in a notification, unless a model is installed already. */
  private async offerDownload(): Promise<void> {
    const sizes = await this.installer.listSizes();
    const best = sizes.find((size) => size.recommended);
    if (!best || sizes.some((size) => size.installed)) {
      return;
    }
    const details = sizes.map((size) => `The ${size.name} one: ${describe(size)}.`).join(" ");
    const message =
      `Foreword guesses ${best.top1WithNone}% of next words first, and a neural model does better. ` +
      `${DOWNLOAD_NOTICE} ${details}`;
    const yes = `Download ${best.name}`;
    const answer = await window.showInformationMessage(message, yes, "Another Size", "No Thanks");
    if (answer === yes) {
      await this.install(best);
    } else if (answer === "Another Size") {
      await this.chooseSize();
    }
  }

  private async install(size: ModelSize, folder?: string): Promise<void> {
    if (this.isInstalling) {
      return;
    }
    this.isInstalling = true;
    try {
      if (size.installed) {
        await this.server.stop(); // Windows cannot replace a file that is in use
      }
      if (await this.installer.install(size, folder)) {
        await this.enable(size);
      }
    } catch (error) {
      void this.showFailure(error as Error, size, folder);
    } finally {
      this.isInstalling = false;
      if (size.installed && !this.server.isRunning) {
        await this.server.restart();
      }
    }
  }

  private async enable(size: ModelSize): Promise<void> {
    await saveSetting("neuralSize", size.name);
    if (setting("neural")) {
      await this.server.restart();
    } else {
      await saveSetting("neural", true);
    }
    const state = setting("enabled") ? " and turned on" : ". Foreword is off: turn it on to use it";
    void window.showInformationMessage(`The ${size.name} neural model is installed${state}.`);
  }

  /** Shows why an installation failed, and carries out the remedy that the user chooses. */
  private async showFailure(error: Error, size: ModelSize, triedFolder?: string): Promise<void> {
    const remedies = ["Try Again", "Install from a Folder", "Show Log"];
    const remedy = await window.showErrorMessage(escapeLinks(error.message), ...remedies);
    if (remedy === "Try Again") {
      await this.install(size, triedFolder);
    } else if (remedy === "Show Log") {
      this.log.show(true);
    } else if (remedy) {
      const title = `The folder that holds ${size.repository}`;
      const options = { title, canSelectFiles: false, canSelectFolders: true };
      const [folder] = (await window.showOpenDialog(options)) ?? [];
      if (folder) {
        await this.install(size, folder.fsPath);
      }
    }
  }
}

async function confirmRedownload(): Promise<boolean> {
  const question = "This size is installed. Download it again?";
  return (await window.showInformationMessage(question, { modal: true }, "Download")) !== undefined;
}

function describe({ downloadMb, memoryMb, top1 }: ModelSize): string {
  const download = formatMegabytes(downloadMb);
  const memory = formatMegabytes(memoryMb);
  return `${top1}% guessed first, ${download} to download, ${memory} of memory`;
}

function formatMegabytes(megabytes: number): string {
  return megabytes < 1000 ? `${megabytes} MB` : `${(megabytes / 1000).toFixed(1)} GB`;
}
