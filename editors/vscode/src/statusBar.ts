// Shows the server's state in the status bar, with a menu of commands on a click.
import * as vscode from "vscode";
import { configuration } from "./settings";

export interface Status {
  indexing: boolean;
  learning: boolean;
  paused: boolean;
  files: number;
  tokensLearned: number;
}

const ICONS = { off: "circle-slash", indexing: "sync~spin", paused: "debug-pause", learning: "book", ready: "check" };

function stateOf(status: Status | undefined): keyof typeof ICONS {
  if (!status) {
    return "off";
  }
  if (status.indexing) {
    return "indexing";
  }
  return status.paused ? "paused" : status.learning ? "learning" : "ready";
}

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  private readonly menu = vscode.commands.registerCommand("foretype.showMenu", () => this.showMenu());
  private isOff = true;

  constructor() {
    this.item.name = "Foretype";
    this.item.command = "foretype.showMenu";
    this.show(undefined);
    this.item.show();
  }

  show(status: Status | undefined): void {
    const state = stateOf(status);
    this.isOff = !status;
    this.item.text = `$(${ICONS[state]}) Foretype: ${state}`;
    this.item.tooltip = status
      ? `${status.files.toLocaleString()} files, ${status.tokensLearned.toLocaleString()} tokens learned`
      : "The server is not running";
  }

  dispose(): void {
    this.item.dispose();
    this.menu.dispose();
  }

  private async showMenu(): Promise<void> {
    const whileRunning = [
      configuration().get("learn")
        ? { label: "Pause Learning", command: "foretype.pauseLearning" }
        : { label: "Resume Learning", command: "foretype.resumeLearning" },
      { label: "Forget This Project", command: "foretype.forget" },
    ];
    const whileOff = [{ label: "Install Server", command: "foretype.install" }];
    const choices = [
      ...(this.isOff ? whileOff : whileRunning),
      { label: "Restart Server", command: "foretype.restart" },
      { label: "Show Log", command: "foretype.showLog" },
    ];
    const choice = await vscode.window.showQuickPick(choices, { title: "Foretype" });
    if (choice) {
      await vscode.commands.executeCommand(choice.command);
    }
  }
}
