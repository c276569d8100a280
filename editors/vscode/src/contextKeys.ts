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
