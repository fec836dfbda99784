import { commands, ProgressLocation, window, type LogOutputChannel } from "vscode";
import { isServed } from "./languages";
import { SECTION } from "./settings";
import type { Status } from "./status";

export interface Problem {
  setting: string;
  /** Empty when the problem has gone. */
  message: string;
}

/** What is wrong with the settings now: in the status bar, the log and one pop-up. */
export class Problems {
  private readonly messages = new Map<string, string>();
  private announced = "";
  private closePopUp?: () => void;

  constructor(
    private readonly status: Status,
    private readonly log: LogOutputChannel,
  ) {}

  note({ setting, message }: Problem): void {
    if (message) {
      this.messages.set(setting, message);
      this.log.warn(message);
    } else {
      this.messages.delete(setting);
    }
    this.changed();
  }

  clear(): void {
    this.messages.clear();
    this.changed();
  }

  /** Settings are saved as they are typed, so this waits until the writer is back in their text. */
  announce(): void {
    const document = window.activeTextEditor?.document;
    if (this.text === this.announced || !document || !isServed(document)) {
      return;
    }
    this.announced = this.text;
    // Only a progress notification can be closed by the extension that opened it.
    const options = { location: ProgressLocation.Notification, cancellable: true };
    void window.withProgress({ ...options, title: withoutLinks(`Foreword: ${this.text}`) }, () => {
      return new Promise<void>((resolve) => (this.closePopUp = resolve));
    });
  }

  async openSetting(): Promise<void> {
    const [setting = ""] = this.messages.keys();
    await commands.executeCommand("workbench.action.openSettings", `${SECTION}.${setting}`);
  }

  private get text(): string {
    return [...this.messages.values()].join(" ");
  }

  private changed(): void {
    this.closePopUp?.();
    this.announced = "";
    this.status.showProblem(this.text);
    this.announce();
  }
}

/** A notification would turn a path such as `[a](command:b)` into a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}
