import { StatusBarAlignment, ThemeColor, window } from "vscode";
import type {
  ProgressToken,
  WorkDoneProgressBegin,
  WorkDoneProgressEnd,
  WorkDoneProgressReport,
} from "vscode-languageclient/node";

type Progress = WorkDoneProgressBegin | WorkDoneProgressReport | WorkDoneProgressEnd;

const LOOKS = {
  starting: { text: "$(loading~spin) Foreword: starting", tooltip: "Click to turn Foreword off" },
  ready: { text: "$(check) Foreword", tooltip: "Ready. Click to turn Foreword off" },
  off: { text: "$(circle-slash) Foreword: off", tooltip: "Click to turn Foreword on" },
  failed: { text: "$(error) Foreword: failed", tooltip: "Click to start Foreword again" },
};

export class Status {
  private readonly item = window.createStatusBarItem("status", StatusBarAlignment.Right);
  private readonly jobs = new Map<ProgressToken, WorkDoneProgressBegin>();
  private state: keyof typeof LOOKS = "off";
  private problem = "";

  constructor() {
    this.item.name = "Foreword";
    this.item.show();
  }

  show(state: keyof typeof LOOKS): void {
    this.state = state;
    this.jobs.clear();
    this.draw();
  }

  /** Empty when there is none. */
  showProblem(message: string): void {
    this.problem = message;
    this.draw();
  }

  track(token: ProgressToken, progress: Progress): void {
    const job = this.jobs.get(token);
    if (progress.kind === "begin") {
      this.jobs.set(token, { ...progress });
    } else if (progress.kind === "end") {
      this.jobs.delete(token);
    } else if (job) {
      job.percentage = progress.percentage ?? job.percentage;
    }
    this.draw();
  }

  dispose(): void {
    this.item.dispose();
  }

  private draw(): void {
    const warning = { text: "$(warning) Foreword: check settings", tooltip: this.problem };
    const { text, tooltip } = this.problem ? warning : LOOKS[this.state];
    const jobs = [...this.jobs.values()].map(({ title, percentage }) =>
      percentage === undefined ? title : `${title} ${percentage}%`,
    );
    const failed = this.state === "failed";
    this.item.text = jobs.length > 0 ? `$(loading~spin) Foreword: ${jobs.join(", ")}` : text;
    this.item.tooltip = tooltip;
    const usualCommand = failed ? "foreword.restart" : "foreword.toggle";
    this.item.command = this.problem ? "foreword.showProblem" : usualCommand;
    this.item.backgroundColor = failed ? new ThemeColor("statusBarItem.errorBackground") : undefined;
  }
}
