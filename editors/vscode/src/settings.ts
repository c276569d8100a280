// Reads the `foretype` settings. VS Code itself withholds an untrusted workspace's server and checkpoint.
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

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
const JAVA_EXTENSIONS = ["redhat.java", "Oracle.oracle-java", "ASF.apache-netbeans-java", "georgewfraser.vscode-javac"];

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

function isCompanion(): boolean {
  const choice = configuration().get<string>("companion");
  const besideJava = JAVA_EXTENSIONS.some((id) => vscode.extensions.getExtension(id)?.isActive);
  return choice === "on" || (choice !== "off" && besideJava);
}

export function serverSettings(): Record<string, unknown> {
  const chosen = configuration();
  return {
    ...Object.fromEntries(SERVER_SETTINGS.map((name) => [name, chosen.get(name)])),
    checkpoint: pathSetting("checkpoint") ?? null,
    companion: isCompanion(),
  };
}

/** Turns learning on or off: in the workspace's settings if they set it, else in the user's. */
export async function setLearning(learn: boolean): Promise<void> {
  const inWorkspace = configuration().inspect("learn")?.workspaceValue !== undefined;
  const target = inWorkspace ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global;
  await configuration().update("learn", learn, target);
}
