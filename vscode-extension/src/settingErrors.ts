// Shows the errors that the server finds in the user's settings.

import { commands, ProgressLocation, window, type LogOutputChannel } from "vscode";
import { isServed } from "./languages";
import { SECTION } from "./settings";
import type { StatusBar } from "./statusBar";

/** The parameters of the server's `foreword/problem` notification. */
export interface SettingError {
  setting: string;
  /** Says what is wrong with the setting. It is empty once the setting has been corrected. */
  message: string;
}

/** Keeps each setting's current error, and shows it in the status bar, the log and a notification. */
export class SettingErrors {
  private readonly messageBySetting = new Map<string, string>();
  private notifiedText = "";
  private closeNotification?: () => void;

  constructor(
    private readonly statusBar: StatusBar,
    private readonly log: LogOutputChannel,
  ) {}

  /** Records a setting's error, or removes it if the message is empty. */
  update({ setting, message }: SettingError): void {
    if (message) {
      this.messageBySetting.set(setting, message);
      this.log.warn(message);
    } else {
      this.messageBySetting.delete(setting);
    }
    this.render();
  }

  clear(): void {
    this.messageBySetting.clear();
    this.render();
  }

  /**
   * Shows new errors in a notification, but only while a document that Foreword serves is active.
   * The Settings editor saves values as they are typed, and a half-typed one should raise nothing.
   */
  notifyIfWriting(): void {
    const document = window.activeTextEditor?.document;
    if (this.text === this.notifiedText || !document || !isServed(document)) {
      return;
    }
    this.notifiedText = this.text;
    // Only a progress notification can be closed by the extension that opened it.
    const title = escapeLinks(`Foreword: ${this.text}`);
    const options = { location: ProgressLocation.Notification, cancellable: true, title };
    void window.withProgress(options, () => {
      return new Promise<void>((resolve) => {
        this.closeNotification = resolve;
      });
    });
  }

  /** Opens the Settings editor at the first setting that has an error. */
  async openSetting(): Promise<void> {
    const [setting = ""] = this.messageBySetting.keys();
    await commands.executeCommand("workbench.action.openSettings", `${SECTION}.${setting}`);
  }

  private get text(): string {
    return [...this.messageBySetting.values()].join(" ");
  }

  private render(): void {
    this.closeNotification?.();
    this.notifiedText = "";
    this.statusBar.setWarning(this.text);
    this.notifyIfWriting();
  }
}

/** Adds zero-width spaces, so that a notification makes no link of a path like `[a](command:b)`. */
export function escapeLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}
