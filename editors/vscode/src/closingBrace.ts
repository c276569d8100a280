// Closes the brace that ghost text ends with, as VS Code does when a brace is typed.
import * as vscode from "vscode";

export function closeBrace(item: vscode.InlineCompletionItem, document: vscode.TextDocument): void {
  const closes = vscode.workspace.getConfiguration("editor", document).get("autoClosingBrackets") !== "never";
  const text = item.insertText;
  // A brace inside the range was in the line already, and so has its closer.
  if (closes && typeof text === "string" && text.endsWith("{") && !document.getText(item.range).endsWith("{")) {
    item.insertText = new vscode.SnippetString().appendText(text).appendTabstop(0).appendText("}");
  }
}
