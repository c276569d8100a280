// Shows the server's state in the status bar, with what it has found and a menu of commands on a click.
import * as vscode from "vscode";
import { configuration } from "./settings";

interface Fetch {
  folder: string;
  command: string;
}

export interface Status {
  indexing: boolean;
  learning: boolean;
  paused: boolean;
  files: number;
  tokensLearned: number;
  libraries?: { fetch: Fetch[] };
  /** A few words on what is missing. */
  warning?: string | null;
  /** The JDK, the libraries and any problem, as lines of plain text. */
  details?: string[];
}

interface Choice extends vscode.QuickPickItem {
  run: () => unknown;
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

function warningOf(status: Status | undefined): string | null | undefined {
  return status?.indexing ? undefined : status?.warning;
}

/** What is missing takes the place of "ready". */
function summaryOf(status: Status | undefined): string {
  const [state, warning] = [stateOf(status), warningOf(status)];
  return `Foretype: ${[state === "ready" && warning ? "" : state, warning].filter(Boolean).join(", ")}`;
}

function linesOf({ files, tokensLearned, details = [] }: Status): string[] {
  return [`${files.toLocaleString()} files, ${tokensLearned.toLocaleString()} tokens learned`, ...details];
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

  constructor() {
    this.item.name = "Foretype";
    this.item.command = "foretype.showMenu";
    this.show(undefined);
    this.item.show();
  }

  show(status: Status | undefined): void {
    this.status = status;
    this.item.text = `$(${warningOf(status) ? "warning" : ICONS[stateOf(status)]}) ${summaryOf(status)}`;
    this.item.tooltip = status ? linesOf(status).join("\n") : "The server is not running";
  }

  async showDetails(): Promise<void> {
    const detail = this.status ? linesOf(this.status).join("\n\n") : "The server is not running.";
    await vscode.window.showInformationMessage(summaryOf(this.status), { modal: true, detail });
  }

  dispose(): void {
    this.item.dispose();
    this.menu.dispose();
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
    const choices = [
      ...(this.status ? whileRunning(this.status) : [command("Install Server", "install")]),
      command("Show Keys", "showKeys"),
      command("Restart Server", "restart"),
      command("Show Log", "showLog"),
    ];
    const choice = await vscode.window.showQuickPick(choices, { title: "Foretype" });
    await choice?.run();
  }
}
