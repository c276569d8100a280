// Makes next edits, unless their lines have changed since the server saw them.
import * as vscode from "vscode";
import type { NextEdit } from "./nextEditView";

function isUnchanged(document: vscode.TextDocument, { edit, oldLines }: NextEdit): boolean {
  const first = edit.range.start.line;
  return oldLines.every((line, n) => first + n < document.lineCount && document.lineAt(first + n).text === line);
}

/** Goes to the edit and makes it. Resolves to its editor, or to undefined if it was not made. */
export async function applyOne(next: NextEdit): Promise<vscode.TextEditor | undefined> {
  const editor = await vscode.window.showTextDocument(next.uri, { preview: false });
  if (!isUnchanged(editor.document, next)) {
    return undefined;
  }
  // The cursor is put at the edit's end first, and so follows the new text and the imports above it.
  const { range } = next.edit;
  editor.selection = new vscode.Selection(range.end, range.end);
  editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  const isMade = await editor.edit((builder) => {
    for (const edit of [next.edit, ...next.imports]) {
      builder.delete(edit.range);
      builder.insert(edit.range.end, edit.newText);
    }
  });
  if (isMade && next.selection) {
    const linesAdded = next.imports.reduce((sum, it) => sum + it.newText.split("\n").length - 1, 0);
    const { start, end } = next.selection;
    editor.selection = new vscode.Selection(start.translate(linesAdded), end.translate(linesAdded));
  }
  return isMade ? editor : undefined;
}

/** Makes all the edits as one step of undo, or none of them. */
export async function applyAll(edits: NextEdit[]): Promise<boolean> {
  const opened = await Promise.all(
    edits.map(async (next) => ({ next, document: await vscode.workspace.openTextDocument(next.uri) })),
  );
  const all = new vscode.WorkspaceEdit();
  for (const { uri, edit, imports } of edits) {
    for (const { range, newText } of [edit, ...imports]) {
      all.replace(uri, range, newText);
    }
  }
  return opened.every(({ document, next }) => isUnchanged(document, next)) && vscode.workspace.applyEdit(all);
}
