// The extension's own copy of the server: the bundled wheel, in a private virtual environment.
import * as fs from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { messageOf } from "./problems";
import { executableName, findOnPath, programFromSetting, run } from "./programs";

const PYTHONS = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "py"];
const IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 11))";

export class Installation {
  private readonly folder: string;
  private readonly bundled: string;
  private readonly receipt: string;

  constructor(
    context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.folder = path.join(context.globalStorageUri.fsPath, "server");
    this.bundled = context.asAbsolutePath("bundled");
    this.receipt = path.join(this.folder, "installed-wheel.txt");
  }

  /** Undefined unless this version of the server was installed to the end. */
  server(): string | undefined {
    const isCurrent = fs.existsSync(this.receipt) && fs.readFileSync(this.receipt, "utf8") === this.wheel();
    return isCurrent ? this.program("foretype") : undefined;
  }

  /** Resolves to false if the user cancels. */
  async install(): Promise<boolean> {
    const options = { location: vscode.ProgressLocation.Notification, title: "Installing Foretype", cancellable: true };
    return vscode.window.withProgress(options, async (_, cancellation) => {
      const abort = new AbortController();
      cancellation.onCancellationRequested(() => {
        abort.abort();
      });
      try {
        await this.runInstaller(abort.signal);
        return true;
      } catch (error) {
        if (abort.signal.aborted) {
          return false;
        }
        throw error;
      }
    });
  }

  private async runInstaller(signal: AbortSignal): Promise<void> {
    const python = await this.findPython();
    const installer = ["-I", path.join(this.bundled, "scripts", "install"), "--into", this.folder, "--may-replace"];
    fs.rmSync(this.receipt, { force: true });
    await run(python, [...installer, path.join(this.bundled, this.wheel())], this.log, signal).catch(
      (error: unknown) => {
        throw new Error(`The installation failed. ${messageOf(error)}`);
      },
    );
    fs.writeFileSync(this.receipt, this.wheel());
  }

  private async findPython(): Promise<string> {
    const chosen = programFromSetting("install.python");
    for (const python of chosen ? [chosen] : PYTHONS.flatMap((name) => findOnPath(name) ?? [])) {
      try {
        await run(python, ["-I", "-c", IS_RECENT], this.log);
        return python;
      } catch {
        this.log.info(`${python} is not Python 3.11 or later`);
      }
    }
    const found = chosen ? `${chosen} is not` : "none is on PATH";
    throw new Error(`The server needs Python 3.11 or later, and ${found}. Install it, or set foretype.install.python.`);
  }

  private wheel(): string {
    const name = fs.readdirSync(this.bundled).find((file) => file.endsWith(".whl"));
    if (!name) {
      throw new Error("This build of the extension holds no server.");
    }
    return name;
  }

  private program(name: string): string {
    return path.join(this.folder, process.platform === "win32" ? "Scripts" : "bin", executableName(name));
  }
}
