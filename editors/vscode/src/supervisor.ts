// Decides which server runs, and starts, installs and stops it one step at a time.
import * as vscode from "vscode";
import { Connection } from "./connection";
import type { Installation } from "./installation";
import { asPlainText, messageOf, showProblem } from "./problems";
import { findOnPath, programFromSetting, run } from "./programs";
import { changeSetting, configuration } from "./settings";
import type { Status } from "./status";

const VERSION_TIMEOUT_MS = 60_000;
const WITHOUT_MODEL = "Install Without the Model";
const MODEL_NOTICE = "It then downloads a language model from Hugging Face: 724 MB, or 269 MB on a smaller machine.";

export class Supervisor {
  connection: Connection | undefined;
  /** Whether a file or a command has asked for a server. */
  isWanted = false;
  private steps = Promise.resolve();

  constructor(
    private readonly installation: Installation,
    private readonly onStatus: (status: Status | undefined) => void,
    private readonly log: vscode.LogOutputChannel,
    private readonly onStart: () => void,
  ) {}

  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.stop();
      await this.start();
    });
  }

  install(): Promise<void> {
    return this.inTurn(async () => {
      await this.stop();
      if (await this.installation.install()) {
        await this.start();
      }
    });
  }

  async stop(): Promise<void> {
    const connection = this.connection;
    this.connection = undefined;
    await connection?.stop();
  }

  private async start(): Promise<void> {
    const program = await this.findServer();
    if (!program) {
      return;
    }
    this.connection = new Connection(program, this.log, this.onStatus);
    await this.connection.start();
    await this.connection.sendSettings(); // they may have changed while it started
    this.onStart();
  }

  /** The server that the settings name, or else the first that runs. If none does, it offers to install one. */
  private async findServer(): Promise<string | undefined> {
    const chosen = programFromSetting("serverPath");
    let problem: string | undefined;
    for (const program of chosen ? [chosen] : [findOnPath("foretype") ?? [], this.installation.server() ?? []].flat()) {
      try {
        // A broken installation says here what is wrong, which it cannot through the protocol.
        await run(program, ["--version"], this.log, AbortSignal.timeout(VERSION_TIMEOUT_MS));
        return program;
      } catch (error) {
        problem = `${program} does not run: ${messageOf(error)}`;
        this.log.warn(problem);
      }
    }
    if (chosen) {
      throw new Error(problem);
    }
    void this.offerToInstall(problem);
    return undefined;
  }

  private async offerToInstall(problem: string | undefined): Promise<void> {
    const { model, learn, ghostText } = configuration();
    const downloads = model === "auto" && learn === true && ghostText === true;
    const offer = problem
      ? "Foretype's server no longer starts, as happens after an upgrade of Python. Install it anew?"
      : "Foretype's server is not installed. Install it in the extension's own folder? That takes under 350 MB.";
    const message = [offer, downloads && MODEL_NOTICE, problem].filter(Boolean).join(" ");
    const buttons = [problem ? "Reinstall" : "Install", ...(downloads ? [WITHOUT_MODEL] : [])];
    // Only an error with a button stays until it is answered. A dialog would take the keys being typed.
    const choice = await vscode.window.showErrorMessage(asPlainText(message), ...buttons);
    if (choice === WITHOUT_MODEL) {
      await changeSetting("model", "off");
    }
    if (choice) {
      await this.install();
    }
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    if (!this.isWanted) {
      this.isWanted = true;
      this.onStatus(undefined);
    }
    this.steps = this.steps.then(step).catch((error: unknown) => void showProblem(error));
    return this.steps;
  }
}
