// Reads the `foretype` settings. VS Code itself withholds an untrusted workspace's server and checkpoint,
// and any workspace's model.
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { hasOtherList } from "./companions";

const SERVER_SETTINGS = [
  "topK",
  "learn",
  "dynamicWeight",
  "ghostText",
  "ghostThreshold",
  "nextEdit",
  "autoImport",
  "insertParentheses",
];

export function configuration(): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("foretype");
}

/** A setting as an absolute path. A relative one starts at the workspace if that is trusted, else at home. */
export function pathSetting(name: string): string | undefined {
  const value = configuration().get<string | null>(name)?.trim();
  if (!value) {
    return undefined;
  }
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  return path.resolve(folder ?? os.homedir(), value.replace(/^~(?=[/\\])/, os.homedir));
}

export function languages(): string[] {
  return [configuration().get<unknown>("languages")].flat().filter((it) => typeof it === "string");
}

function companionLanguages(): string[] {
  const choice = configuration().get<string>("companion");
  return languages().filter((it) => choice === "on" || (choice !== "off" && hasOtherList(it)));
}

export function serverSettings(): Record<string, unknown> {
  const chosen = configuration();
  return {
    ...Object.fromEntries(SERVER_SETTINGS.map((name) => [name, chosen.get(name)])),
    checkpoint: pathSetting("checkpoint") ?? null,
    model: chosen.inspect("model")?.globalValue ?? null,
    languages: languages(),
    companion: companionLanguages(),
  };
}

/** Changes a setting: in the workspace's settings if they set it, else in the user's. */
export async function changeSetting(name: string, value: unknown): Promise<void> {
  const inWorkspace = configuration().inspect(name)?.workspaceValue !== undefined;
  const target = inWorkspace ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global;
  await configuration().update(name, value, target);
}
