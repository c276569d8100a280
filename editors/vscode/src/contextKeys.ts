// The context keys that the key bindings in package.json depend on.
import * as vscode from "vscode";

type Key =
  "wholeWord" | "ghostTextVisible" | "lineAccepted" | "nextEditVisible" | "unmendedVisible" | "argumentSelected";

const values = new Map<Key, boolean>();

export async function setContext(key: Key, value: boolean): Promise<void> {
  if (value !== (values.get(key) ?? false)) {
    values.set(key, value);
    await vscode.commands.executeCommand("setContext", `foretype.${key}`, value);
  }
}

/** The bindings hold in editors of this language. That leaves out other inputs, such as a commit's message. */
export async function setBoundLanguage(id: string | undefined): Promise<void> {
  await vscode.commands.executeCommand("setContext", "foretype.boundLanguages", id ? [id] : []);
}
