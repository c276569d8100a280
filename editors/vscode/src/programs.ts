// Finds and runs programs, never through a shell and never from the workspace.
import { spawn } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as readline from "node:readline";
import * as vscode from "vscode";
import { pathSetting, configuration } from "./settings";

export function executableName(name: string): string {
  return process.platform === "win32" && !name.endsWith(".exe") ? `${name}.exe` : name;
}

export function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return !fs.lstatSync(file).isDirectory();
  } catch {
    return false;
  }
}

/** An editor started from a desktop often lacks the folder of pipx and uv on its PATH. */
export function findOnPath(name: string): string | undefined {
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), path.join(os.homedir(), ".local", "bin")];
  return folders
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, executableName(name)))
    .find(isExecutable);
}

/** The program that a setting names, by path or by bare name; undefined if the setting is empty. */
export function programFromSetting(name: string): string | undefined {
  const file = pathSetting(name);
  if (!file) {
    return undefined;
  }
  const value = configuration().get(name, "").trim();
  const found = path.basename(value) === value ? findOnPath(value) : file;
  if (!found || !isExecutable(found)) {
    throw new Error(`The setting foretype.${name} names "${value}", which is not a program.`);
  }
  return found;
}

/** Logs the program's output, and rejects with its last line if it fails. */
export function run(
  program: string,
  args: string[],
  log: vscode.LogOutputChannel,
  signal?: AbortSignal,
): Promise<void> {
  log.info([program, ...args].join(" "));
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd: os.homedir(), signal, stdio: ["ignore", "pipe", "pipe"] });
    let lastLine = "";
    for (const input of [child.stdout, child.stderr]) {
      readline.createInterface({ input }).on("line", (line) => {
        log.info(line);
        lastLine = line.trim() && !line.startsWith("[notice]") ? line.trim() : lastLine;
      });
    }
    child.on("error", reject);
    child.on("close", (code) => {
      if (code === 0) {
        resolve();
      } else {
        reject(new Error(lastLine || `${path.basename(program)} failed without a message.`));
      }
    });
  });
}
