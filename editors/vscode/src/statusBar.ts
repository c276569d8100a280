// Shows the server's state in the status bar, with what it has found and a menu of commands on a click.
import * as vscode from "vscode";
import { changeSetting, configuration, languages } from "./settings";
import { type Fetch, linesOf, stateOf, type Status, summaryOf, warningsOf } from "./status";

/** Why the file in view gets no suggestions: its language is off, or the server has a reason. */
export type Refusal = { language: string } | { reason: string };

interface Choice extends vscode.QuickPickItem {
  run: () => unknown;
}

const ICONS = { indexing: "sync~spin", paused: "debug-pause", learning: "book", ready: "check" };

function iconOf(status: Status): string {
  return warningsOf(status).length > 0 ? "warning" : status.loading ? "sync~spin" : ICONS[stateOf(status)];
}

/** The command is typed and not run: it uses the network, and runs the project's build. */
function typeInTerminal({ folder, command }: Fetch): void {
  const terminal = vscode.window.createTerminal({ name: "Fetch Libraries", cwd: folder });
  terminal.show();
  terminal.sendText(command, false);
}

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  private readonly menu = vscode.commands.registerCommand("foretype.showMenu", () => this.showMenu());
  private status: Status | undefined;
  private refusal: Refusal | undefined;

  constructor() {
    this.item.name = "Foretype";
    this.item.command = "foretype.showMenu";
  }

  /** The item is hidden until the first call, so that it stays out of windows that need no server. */
  show(status: Status | undefined): void {
    this.status = status;
    this.draw();
    this.item.show();
  }

  showRefusal(refusal: Refusal | undefined): void {
    this.refusal = refusal;
    this.draw();
  }

  async showDetails(): Promise<void> {
    const { summary, lines } = this.words();
    await vscode.window.showInformationMessage(`Foretype: ${summary}`, { modal: true, detail: lines.join("\n\n") });
  }

  dispose(): void {
    this.item.dispose();
    this.menu.dispose();
  }

  private words(): { icon: string; summary: string; lines: string[] } {
    const { status, refusal } = this;
    if (!status) {
      return { icon: "circle-slash", summary: "off", lines: ["The server is not running."] };
    }
    if (!refusal) {
      return { icon: iconOf(status), summary: summaryOf(status), lines: linesOf(status) };
    }
    const [summary, why] =
      "language" in refusal
        ? [`off for ${refusal.language}`, "its language is not in the setting foretype.languages"]
        : ["off in this file", refusal.reason];
    return { icon: "circle-slash", summary, lines: [`No suggestions in this file: ${why}`, ...linesOf(status)] };
  }

  private draw(): void {
    const { icon, summary, lines } = this.words();
    this.item.text = `$(${icon}) Foretype: ${summary}`;
    this.item.tooltip = lines.join("\n");
  }

  private async showMenu(): Promise<void> {
    const command = (label: string, name: string): Choice => ({
      label,
      run: () => vscode.commands.executeCommand(`foretype.${name}`),
    });
    const whileRunning = (status: Status): Choice[] => [
      ...(status.libraries?.fetch ?? []).map((fetch) => ({
        label: "Fetch Missing Libraries",
        description: fetch.command,
        detail: fetch.folder,
        run: () => {
          typeInTerminal(fetch);
        },
      })),
      command("Show Status", "showStatus"),
      configuration().get("learn")
        ? command("Pause Learning", "pauseLearning")
        : command("Resume Learning", "resumeLearning"),
      command("Forget This Project", "forget"),
    ];
    const switchOn = (language: string): Choice => ({
      label: `Switch On for ${language}`,
      run: () => changeSetting("languages", [...languages(), language]),
    });
    const choices = [
      ...(this.refusal && "language" in this.refusal ? [switchOn(this.refusal.language)] : []),
      ...(this.status ? whileRunning(this.status) : [command("Install Server", "install")]),
      command("Show Keys", "showKeys"),
      command("Restart Server", "restart"),
      command("Show Log", "showLog"),
    ];
    const choice = await vscode.window.showQuickPick(choices, { title: "Foretype" });
    await choice?.run();
  }
}
