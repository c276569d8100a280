// Tells the user what went wrong.
import * as vscode from "vscode";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Notifications turn [text](command:…) into a link, and a message may quote a setting or a program's output. */
export function asPlainText(message: string): string {
  return message.replaceAll("](", "] (");
}

export async function showProblem(error: unknown): Promise<void> {
  const message = asPlainText(`Foretype: ${messageOf(error)}`);
  const choice = await vscode.window.showErrorMessage(message, "Show Log", "Open Settings");
  if (choice === "Show Log") {
    await vscode.commands.executeCommand("foretype.showLog");
  } else if (choice) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "@ext:foretype.foretype");
  }
}
