// Draws a next edit as a small diff in place, or beside the cursor if its place is out of sight.
import * as path from "node:path";
import * as vscode from "vscode";

export interface NextEdit {
  uri: vscode.Uri;
  edit: vscode.TextEdit;
  imports: vscode.TextEdit[];
  /** The lines of the edit's range as the server saw them. */
  oldLines: string[];
}

const LONGEST_SUMMARY = 70;

/** A decoration holds one line, and collapses spaces. */
function inOneLine(text: string): string {
  return text.replace(/\s*\n\s*/g, " ⏎ ").replaceAll(" ", "\u00a0");
}

function summaryOf({ uri, edit: { range, newText }, oldLines }: NextEdit): string {
  const [first = "", last = first] = [oldLines[0], oldLines.at(-1)];
  const result = (first.slice(0, range.start.character) + newText + last.slice(range.end.character)).trim();
  const text = newText || range.isSingleLine ? result : `delete ${first.trim()}`;
  const cut = text.length > LONGEST_SUMMARY ? `${text.slice(0, LONGEST_SUMMARY)}…` : text;
  return `${path.posix.basename(uri.path)}:${String(range.start.line + 1)}  ${cut}`;
}

export class NextEditView implements vscode.Disposable {
  private editor: vscode.TextEditor | undefined;
  private readonly removed = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("diffEditor.removedTextBackground"),
    textDecoration: "line-through",
  });
  private readonly added = vscode.window.createTextEditorDecorationType({
    after: {
      backgroundColor: new vscode.ThemeColor("diffEditor.insertedTextBackground"),
      color: new vscode.ThemeColor("editor.foreground"),
    },
  });
  private readonly hint = vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor("editorCodeLens.foreground"), margin: "0 0 0 3ch" },
  });

  show(editor: vscode.TextEditor, next: NextEdit): void {
    const { range, newText } = next.edit;
    const isHere = next.uri.toString() === editor.document.uri.toString();
    const inSight = isHere && editor.visibleRanges.some((it) => it.contains(range.start));
    const text = (at: vscode.Position, contentText: string) => [
      { range: new vscode.Range(at, at), renderOptions: { after: { contentText: inOneLine(contentText) } } },
    ];
    const lineEnd = editor.document.lineAt(inSight ? range.start : editor.selection.active).range.end;
    this.editor = editor;
    editor.setDecorations(this.removed, isHere ? [range] : []);
    editor.setDecorations(this.added, isHere && newText ? text(range.end, newText) : []);
    editor.setDecorations(this.hint, text(lineEnd, inSight ? "Tab" : `Tab: ${summaryOf(next)}`));
  }

  hide(): void {
    for (const type of [this.removed, this.added, this.hint]) {
      this.editor?.setDecorations(type, []);
    }
    this.editor = undefined;
  }

  dispose(): void {
    vscode.Disposable.from(this.removed, this.added, this.hint).dispose();
  }
}
