// The extension's own copy of the server: the bundled wheel, in a private virtual environment.
import * as fs from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { messageOf } from "./problems";
import { executableName, findOnPath, isExecutable, programFromSetting, run } from "./programs";
import { configuration } from "./settings";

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

  /** Undefined unless this version of the server was installed to the end, and its Python is still there. */
  server(): string | undefined {
    const isCurrent = fs.existsSync(this.receipt) && fs.readFileSync(this.receipt, "utf8") === this.wheel();
    return isCurrent && isExecutable(this.program("python")) ? this.program("foretype") : undefined;
  }

  /** Resolves to false if the user cancels. */
  async install(): Promise<boolean> {
    const options = { location: vscode.ProgressLocation.Notification, title: "Installing Foretype", cancellable: true };
    return vscode.window.withProgress(options, async (progress, cancellation) => {
      const abort = new AbortController();
      cancellation.onCancellationRequested(() => {
        abort.abort();
      });
      try {
        await this.runSteps(progress, abort.signal);
        return true;
      } catch (error) {
        if (abort.signal.aborted) {
          return false;
        }
        throw error;
      }
    });
  }

  private async runSteps(progress: vscode.Progress<{ message: string }>, signal: AbortSignal): Promise<void> {
    const step = async (message: string, advice: string, program: string, args: string[]) => {
      progress.report({ message });
      await run(program, ["-I", ...args], this.log, signal).catch((error: unknown) => {
        throw new Error(`The installation failed while ${message}. ${advice} (${messageOf(error)})`);
      });
    };
    const python = await this.findPython();
    const venv = ["-m", "venv", "--clear", this.folder];
    await step("creating a Python environment", "On Debian and Ubuntu, install python3-venv.", python, venv);

    const pip = ["-m", "pip", "install", "--no-input", "--constraint", path.join(this.bundled, "constraints.txt")];
    const torchIndex = configuration().get<string>("install.torchIndex");
    // Only on Linux is PyPI's torch a CUDA build.
    if (process.platform === "linux" && torchIndex) {
      const advice = "Check the network, or change the setting foretype.install.torchIndex.";
      const args = [...pip, "--no-deps", `--index-url=${torchIndex}`, "torch"];
      await step("downloading PyTorch", advice, this.program("python"), args);
    }
    const args = [...pip, path.join(this.bundled, this.wheel())];
    await step("installing the server", "The log has pip's output.", this.program("python"), args);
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
