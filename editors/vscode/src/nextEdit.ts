// Asks for the next edit when the user pauses, and applies or dismisses it.
import * as vscode from "vscode";
import { applyAll, applyOne } from "./applyEdits";
import type { Connection } from "./connection";
import { setContext } from "./contextKeys";
import { isAttached } from "./languages";
import { type NextEditAnswer, NextEditView } from "./nextEditView";

const PAUSE_MS = 300;
const MESSAGE_MS = 10_000;

function warnOfChange(): void {
  void vscode.window.showWarningMessage("Foretype: that code has changed, so nothing was edited.");
}

export class NextEdits implements vscode.Disposable {
  private shown: NextEditAnswer | undefined;
  private pause: NodeJS.Timeout | undefined;
  /** Where the last edit left the cursor. */
  private arrival: { editor: vscode.TextEditor; version: number; selection: vscode.Selection } | undefined;
  private readonly view = new NextEditView();
  private readonly listeners = [
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (isAttached(document) && contentChanges.length > 0) {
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
    const next = this.shown?.edits[0];
    if (!next) {
      // Tab keeps a selected argument. Otherwise a key has just hidden the offer, and Tab is a tab after all.
      await vscode.commands.executeCommand(this.hasSelectedArgument() ? "cursorRight" : "tab");
      return;
    }
    this.hide();
    const editor = await applyOne(next);
    if (!editor) {
      warnOfChange();
    }
    this.arrival = editor && { editor, version: editor.document.version, selection: editor.selection };
    this.askAfterPause();
  }

  async acceptAll(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    this.hide();
    const answer = editor && (await this.connection()?.nextEdits("foretype/allEdits", editor));
    if (!answer?.edits.length || !(await applyAll(answer.edits))) {
      warnOfChange();
      return;
    }
    const files = new Set(answer.edits.map((it) => it.uri.toString())).size;
    if (files > 1) {
      const count = String(answer.edits.length);
      vscode.window.setStatusBarMessage(`Foretype made ${count} edits in ${String(files)} files`, MESSAGE_MS);
    }
  }

  async dismiss(): Promise<void> {
    this.hide();
    await this.connection()?.dismissEdit();
  }

  dispose(): void {
    this.hide();
    vscode.Disposable.from(this.view, ...this.listeners).dispose();
  }

  private hasJustArrived(): boolean {
    const editor = vscode.window.activeTextEditor;
    return (
      editor !== undefined &&
      editor === this.arrival?.editor &&
      editor.document.version === this.arrival.version &&
      editor.selection.isEqual(this.arrival.selection)
    );
  }

  private hasSelectedArgument(): boolean {
    return this.hasJustArrived() && this.arrival?.selection.isEmpty === false;
  }

  /** Whether the user may want Tab for indenting. */
  private isTabTaken({ document, selection, selections }: vscode.TextEditor): boolean {
    const inIndentation =
      selection.active.character <= document.lineAt(selection.active).firstNonWhitespaceCharacterIndex;
    return selections.length > 1 || ((inIndentation || !selection.isEmpty) && !this.hasJustArrived());
  }

  private askAfterPause(): void {
    this.hide();
    void setContext("argumentSelected", this.hasSelectedArgument());
    const pause = setTimeout(() => void this.ask(pause), this.hasJustArrived() ? 0 : PAUSE_MS);
    this.pause = pause;
  }

  private async ask(pause: NodeJS.Timeout): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor || !isAttached(editor.document) || this.isTabTaken(editor)) {
      return;
    }
    const answer = await this.connection()?.nextEdits("foretype/nextEdit", editor);
    if (answer && answer.edits.length + answer.unmended.length > 0 && pause === this.pause) {
      this.shown = answer;
      await setContext(answer.edits.length > 0 ? "nextEditVisible" : "unmendedVisible", true);
      if (this.shown === answer) {
        this.view.show(editor, answer);
      }
    }
  }

  private hide(): void {
    clearTimeout(this.pause);
    this.pause = this.shown = undefined;
    this.view.hide();
    void setContext("nextEditVisible", false);
    void setContext("unmendedVisible", false);
  }
}
