// Notices a word that was just accepted, so that ghost text goes on from it at once.
import * as vscode from "vscode";
import { isAttached } from "./languages";

const WORD_AT_END = /[\p{L}\p{N}_$]+$/u;

export class AcceptedWord implements vscode.Disposable {
  private last: vscode.TextDocumentChangeEvent | undefined;
  private readonly listener = vscode.workspace.onDidChangeTextDocument((change) => {
    if (isAttached(change.document) && change.contentChanges.length > 0) {
      this.last = change;
    }
  });

  /** The word before `position` if it did not come from a single key. The server takes it as finished. */
  before(document: vscode.TextDocument, position: vscode.Position): vscode.SelectedCompletionInfo | undefined {
    const before = document.lineAt(position).text.slice(0, position.character);
    const word = WORD_AT_END.exec(before)?.[0];
    const changes = this.last?.document === document ? this.last.contentChanges : [];
    const arrivedWhole = changes.some(({ text }) => text.length > 1 && before.endsWith(text.split("\n").at(-1) ?? ""));
    return word && arrivedWhole
      ? { text: word, range: new vscode.Range(position.translate(0, -word.length), position) }
      : undefined;
  }

  dispose(): void {
    this.listener.dispose();
  }
}
