// Draws a next edit as a small diff in place, or beside the cursor if its place is out of sight.
import * as path from "node:path";
import * as vscode from "vscode";

export interface NextEdit {
  uri: vscode.Uri;
  edit: vscode.TextEdit;
  imports: vscode.TextEdit[];
  /** The lines of the edit's range as the server saw them. */
  oldLines: string[];
  /** What to select once the edit is made, if its imports were not. */
  selection: vscode.Range | undefined;
}

export interface NextEditAnswer {
  edits: NextEdit[];
  position?: number;
  total?: number;
  /** The uses that stay broken, and get no offer. */
  unmended: vscode.Location[];
}

const KEY_FOR_ALL = "Ctrl+Alt+Enter";
const SHORT_LINE = 40;
const [SHOWN_BEFORE, SHOWN_OF_CHANGE, SHOWN_AFTER] = [16, 40, 8];

/** A decoration holds one line, and collapses spaces. */
function inOneLine(text: string): string {
  return text.replace(/\s*\n\s*/g, " ⏎ ").replaceAll(" ", "\u00a0");
}

function placeOf(uri: vscode.Uri, range: vscode.Range): string {
  return `${path.posix.basename(uri.path)}:${String(range.start.line + 1)}`;
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/** The old text and the new, each with a little of the code around it. */
function previewOf({ edit: { range, newText }, oldLines }: NextEdit): string {
  const old = oldLines.join("\n");
  const end = old.length - (oldLines.at(-1) ?? "").length + range.end.character;
  const head = old.slice(0, range.start.character).trimStart();
  const before = head.length > SHOWN_BEFORE ? `…${head.slice(-SHOWN_BEFORE)}` : head;
  const endsLine = !range.isSingleLine && range.end.character === 0;
  const after = endsLine ? "" : cut(old.slice(end), SHOWN_AFTER);
  const shown = (text: string) =>
    (before + cut(text.replace(/\s+/g, " "), SHOWN_OF_CHANGE) + after).trim() || "nothing";
  return `${shown(old.slice(range.start.character, end))}  →  ${shown(newText)}`;
}

/** What follows the offer: how far the change has got, and what will be left of it. */
function notesOf({ edits, position, total, unmended }: NextEditAnswer): string[] {
  const notes = [];
  if (edits.length > 0 && position && total && total > 1) {
    notes.push(`${String(position)} of ${String(total)}`);
  }
  if (edits.length > 0 && position && total && position < total) {
    notes.push(`${KEY_FOR_ALL}: all`);
  }
  if (unmended[0]) {
    const count =
      unmended.length > 1 ? `${String(unmended.length)} uses to mend by hand, from` : "1 use to mend by hand:";
    notes.push(`${count} ${placeOf(unmended[0].uri, unmended[0].range)}`);
  }
  return notes;
}

/** The cursor's line or, if a preview after it would be out of sight, a shorter one beside it. */
function lineWithRoom({ document, selection: { active } }: vscode.TextEditor): vscode.TextLine {
  const rows = [active.line, active.line + 1, active.line - 1].filter((it) => it >= 0 && it < document.lineCount);
  const lines = rows.map((it) => document.lineAt(it));
  return lines.find((it) => it.text.length <= SHORT_LINE) ?? document.lineAt(active);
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

  show(editor: vscode.TextEditor, answer: NextEditAnswer): void {
    const [next] = answer.edits;
    const here = next?.uri.toString() === editor.document.uri.toString() ? next.edit : undefined;
    const inSight = here && editor.visibleRanges.some((it) => it.contains(here.range.start));
    const text = (at: vscode.Position, contentText: string) => [
      { range: new vscode.Range(at, at), renderOptions: { after: { contentText: inOneLine(contentText) } } },
    ];
    const offer = next ? [inSight ? "Tab" : `Tab: ${placeOf(next.uri, next.edit.range)}  ${previewOf(next)}`] : [];
    const lineEnd = (inSight ? editor.document.lineAt(here.range.start) : lineWithRoom(editor)).range.end;
    this.editor = editor;
    editor.setDecorations(this.removed, here ? [here.range] : []);
    editor.setDecorations(this.added, here?.newText ? text(here.range.end, here.newText) : []);
    editor.setDecorations(this.hint, text(lineEnd, [...offer, ...notesOf(answer)].join(" · ")));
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
