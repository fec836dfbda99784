// Draws Foreword's item in the status bar.

import { StatusBarAlignment, ThemeColor, window } from "vscode";
import type {
  ProgressToken,
  WorkDoneProgressBegin,
  WorkDoneProgressEnd,
  WorkDoneProgressReport,
} from "vscode-languageclient/node";

type Progress = WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd;

const LABELS = {
  starting: { text: "$(loading~spin) Foreword: starting", tooltip: "Click to turn Foreword off" },
  ready: { text: "$(check) Foreword", tooltip: "Ready. Click to turn Foreword off" },
  off: { text: "$(circle-slash) Foreword: off", tooltip: "Click to turn Foreword on" },
  failed: { text: "$(error) Foreword: failed", tooltip: "Click to start Foreword again" },
};

type ServerState = keyof typeof LABELS;

/** Shows the server's state, the progress of its jobs and any warning about the settings. */
export class StatusBar {
  private readonly item = window.createStatusBarItem("status", StatusBarAlignment.Right);
  private readonly jobs = new Map<ProgressToken, WorkDoneProgressBegin>();
  private state: ServerState = "off";
  private warning = "";

  constructor() {
    this.item.name = "Foreword";
    this.item.show();
  }

  /** Shows the server's new state, and forgets any jobs that were in progress. */
  setState(state: ServerState): void {
    this.state = state;
    this.jobs.clear();
    this.render();
  }

  /** Shows a warning about the settings, or removes the warning if `message` is empty. */
  setWarning(message: string): void {
    this.warning = message;
    this.render();
  }

  /** Shows the start, progress or end of one of the server's jobs, such as indexing. */
  reportProgress(token: ProgressToken, progress: Progress): void {
    const job = this.jobs.get(token);
    if (progress.kind === "begin") {
      this.jobs.set(token, { ...progress });
    } else if (progress.kind === "end") {
      this.jobs.delete(token);
    } else if (job) {
      job.percentage = progress.percentage ?? job.percentage;
    }
    this.render();
  }

  dispose(): void {
    this.item.dispose();
  }

  private render(): void {
    const warningLabel = { text: "$(warning) Foreword: check settings", tooltip: this.warning };
    const { text, tooltip } = this.warning ? warningLabel : LABELS[this.state];
    const jobs = [...this.jobs.values()].map(({ title, percentage }) =>
      percentage === undefined ? title : `${title} ${percentage}%`,
    );
    const failed = this.state === "failed";
    this.item.text = jobs.length > 0 ? `$(loading~spin) Foreword: ${jobs.join(", ")}` : text;
    this.item.tooltip = tooltip;
    const usualCommand = failed ? "foreword.restart" : "foreword.toggle";
    this.item.command = this.warning ? "foreword.showProblem" : usualCommand;
    this.item.backgroundColor = failed ? new ThemeColor("statusBarItem.errorBackground") : undefined;
  }
}
