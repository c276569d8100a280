// Asks for the next edit when the user pauses, and applies or dismisses it.
import * as vscode from "vscode";
import type { Connection } from "./connection";
import { type NextEdit, NextEditView } from "./nextEditView";

const PAUSE_MS = 300;

function isUnchanged(document: vscode.TextDocument, { edit, oldLines }: NextEdit): boolean {
  const first = edit.range.start.line;
  return oldLines.every((line, n) => first + n < document.lineCount && document.lineAt(first + n).text === line);
}

export class NextEdits implements vscode.Disposable {
  private shown: NextEdit | undefined;
  private pause: NodeJS.Timeout | undefined;
  private readonly view = new NextEditView();
  private readonly listeners = [
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document.languageId === "java" && contentChanges.length > 0) {
        this.askAfterPause();
      }
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (textEditor === vscode.window.activeTextEditor) {
        this.askAfterPause();
      }
    }),
    vscode.window.onDidChangeActiveTextEditor(() => {
      this.askAfterPause();
    }),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
      if (this.shown && textEditor === vscode.window.activeTextEditor) {
        this.view.show(textEditor, this.shown);
      }
    }),
  ];

  constructor(private readonly connection: () => Connection | undefined) {}

  async accept(): Promise<void> {
    const next = this.shown;
    if (!next) {
      // A key just before Tab has hidden the offer, and the key binding had yet to hear of it.
      await vscode.commands.executeCommand("tab");
      return;
    }
    this.askAfterPause();
    const editor = await vscode.window.showTextDocument(next.uri, { preview: false });
    if (!isUnchanged(editor.document, next)) {
      return;
    }
    // The cursor is put at the edit's end first, and so follows the new text and the imports above it.
    const { range } = next.edit;
    editor.selection = new vscode.Selection(range.end, range.end);
    editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    await editor.edit((builder) => {
      for (const edit of [next.edit, ...next.imports]) {
        builder.delete(edit.range);
        builder.insert(edit.range.end, edit.newText);
      }
    });
  }

  async dismiss(): Promise<void> {
    this.hide();
    await this.connection()?.dismissEdit();
  }

  dispose(): void {
    this.hide();
    vscode.Disposable.from(this.view, ...this.listeners).dispose();
  }

  private askAfterPause(): void {
    this.hide();
    const pause = setTimeout(() => void this.ask(pause), PAUSE_MS);
    this.pause = pause;
  }

  private async ask(pause: NodeJS.Timeout): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    // On a blank line, Tab is for indenting.
    if (editor?.document.languageId !== "java" || editor.document.lineAt(editor.selection.active).isEmptyOrWhitespace) {
      return;
    }
    const next = await this.connection()?.nextEdit(editor);
    if (next && pause === this.pause) {
      this.shown = next;
      await vscode.commands.executeCommand("setContext", "foretype.nextEditVisible", true);
      if (this.shown === next) {
        this.view.show(editor, next);
      }
    }
  }

  private hide(): void {
    clearTimeout(this.pause);
    this.pause = undefined;
    if (this.shown) {
      this.shown = undefined;
      this.view.hide();
      void vscode.commands.executeCommand("setContext", "foretype.nextEditVisible", false);
    }
  }
}
