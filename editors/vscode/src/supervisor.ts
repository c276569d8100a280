// Decides which server runs, and starts, installs and stops it one step at a time.
import * as vscode from "vscode";
import { Connection } from "./connection";
import type { Installation } from "./installation";
import { messageOf, showProblem } from "./problems";
import { findOnPath, programFromSetting, run } from "./programs";
import type { StatusBar } from "./statusBar";

const VERSION_TIMEOUT_MS = 60_000;

export class Supervisor {
  connection: Connection | undefined;
  private steps = Promise.resolve();

  constructor(
    private readonly installation: Installation,
    private readonly statusBar: StatusBar,
    private readonly log: vscode.LogOutputChannel,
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
    const program = programFromSetting("serverPath") ?? findOnPath("foretype") ?? this.installation.server();
    if (!program) {
      void this.offerToInstall();
      return;
    }
    // A broken installation says here what is wrong, which it cannot through the protocol.
    await run(program, ["--version"], this.log, AbortSignal.timeout(VERSION_TIMEOUT_MS)).catch((error: unknown) => {
      throw new Error(`${program} does not run: ${messageOf(error)}`);
    });
    this.connection = new Connection(program, this.log, (status) => {
      this.statusBar.show(status);
    });
    await this.connection.start();
    await this.connection.sendSettings(); // they may have changed while it started
  }

  private async offerToInstall(): Promise<void> {
    const message =
      "Foretype's server is not installed. Install it in the extension's own folder? " +
      "That takes under 200 MB. To learn your project it later downloads PyTorch, about 1 GB on disk.";
    if (await vscode.window.showInformationMessage(message, "Install")) {
      await this.install();
    }
  }

  private inTurn(step: () => Promise<void>): Promise<void> {
    this.steps = this.steps.then(step).catch((error: unknown) => void showProblem(error));
    return this.steps;
  }
}
