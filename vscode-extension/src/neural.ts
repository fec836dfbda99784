import { window, type LogOutputChannel, type Memento } from "vscode";
import { Installer, type Size } from "./installer";
import { withoutLinks } from "./problems";
import type { Server } from "./server";
import { saveSetting, setting } from "./settings";

const ACCEPTED = "acceptedSuggestions";
const ACCEPTED_BEFORE_OFFER = 5;
const PROMISE = "It is downloaded from huggingface.co, and then runs offline on this computer.";

/** Offering, installing and removing the neural model. */
export class NeuralModels {
  private readonly installer: Installer;
  private isInstalling = false;

  constructor(
    private readonly server: Server,
    private readonly log: LogOutputChannel,
    private readonly memory: Memento,
  ) {
    this.installer = new Installer(log);
  }

  /** The count passes its mark only once, so the offer is never repeated, whatever the answer. */
  noteAccepted(): void {
    const accepted = this.memory.get(ACCEPTED, 0) + 1;
    if (accepted <= ACCEPTED_BEFORE_OFFER) {
      void this.memory.update(ACCEPTED, accepted);
    }
    if (accepted === ACCEPTED_BEFORE_OFFER && !setting("neural")) {
      this.offer().catch(() => undefined); // it is in the log, and nobody had asked
    }
  }

  async choose(): Promise<void> {
    if (this.isInstalling) {
      void window.showInformationMessage("A neural model is being installed already.");
      return;
    }
    const sizes = await this.installer.sizes();
    const otherwise = sizes.some((size) => size.recommended) ? "" : "too slow on this processor";
    const items = sizes.map((size) => ({
      size,
      label: `${size.installed ? "Use" : "Download"} ${size.name}`,
      description: size.recommended ? "recommended for this computer" : otherwise,
      detail: describe(size),
    }));
    const options = { title: "Foreword's neural model", placeHolder: PROMISE };
    const size = (await window.showQuickPick(items, options))?.size;
    if (size) {
      // Installing one that is in use mends it, if it is damaged.
      const isInUse = setting("neural") && ["auto", size.name].includes(setting("neuralSize"));
      const downloads = !size.installed || (isInUse && (await wantsItAfresh()));
      await (downloads ? this.install(size) : this.use(size));
    }
  }

  async remove(): Promise<void> {
    const installed = (await this.installer.sizes()).filter((size) => size.installed);
    const items = installed.map((size) => ({ size, label: size.name, detail: amount(size.diskMb) }));
    const placeHolder = items.length > 0 ? "Choose one to delete" : "None is installed";
    const size = (await window.showQuickPick(items, { placeHolder }))?.size;
    if (!size) {
      return;
    }
    await this.server.stop(); // Windows deletes no file that is in use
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

  private async offer(): Promise<void> {
    const sizes = await this.installer.sizes();
    const best = sizes.find((size) => size.recommended);
    if (!best || sizes.some((size) => size.installed)) {
      return;
    }
    const message =
      `Foreword guesses ${best.top1WithNone}% of next words first, and a neural model does better. ` +
      `${PROMISE} ${sizes.map((size) => `The ${size.name} one: ${describe(size)}.`).join(" ")}`;
    const yes = `Download ${best.name}`;
    const answer = await window.showInformationMessage(message, yes, "Another Size", "No Thanks");
    if (answer === yes) {
      await this.install(best);
    } else if (answer === "Another Size") {
      await this.choose();
    }
  }

  private async install(size: Size, folder?: string): Promise<void> {
    if (this.isInstalling) {
      return;
    }
    this.isInstalling = true;
    try {
      if (size.installed) {
        await this.server.stop(); // Windows replaces no file that is in use
      }
      if (await this.installer.install(size, folder)) {
        await this.use(size);
      }
    } catch (error) {
      void this.explain(error as Error, size, folder);
    } finally {
      this.isInstalling = false;
      if (size.installed && !this.server.isRunning) {
        await this.server.restart();
      }
    }
  }

  private async use(size: Size): Promise<void> {
    await saveSetting("neuralSize", size.name);
    await (setting("neural") ? this.server.restart() : saveSetting("neural", true));
    const state = setting("enabled") ? " and turned on" : ". Foreword is off: turn it on to use it";
    void window.showInformationMessage(`The ${size.name} neural model is installed${state}.`);
  }

  private async explain({ message }: Error, size: Size, triedFolder?: string): Promise<void> {
    const remedies = ["Try Again", "Install from a Folder", "Show Log"];
    const remedy = await window.showErrorMessage(withoutLinks(message), ...remedies);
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

async function wantsItAfresh(): Promise<boolean> {
  const question = "This size is installed. Download it again?";
  return (await window.showInformationMessage(question, { modal: true }, "Download")) !== undefined;
}

function describe({ downloadMb, memoryMb, top1 }: Size): string {
  return `${top1}% guessed first, ${amount(downloadMb)} to download, ${amount(memoryMb)} of memory`;
}

function amount(megabytes: number): string {
  return megabytes < 1000 ? `${megabytes} MB` : `${(megabytes / 1000).toFixed(1)} GB`;
}
