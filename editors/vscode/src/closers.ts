// Steps over the `)` of an accepted call when the user types it, and over no other.
//
// VS Code steps only over the closers that it added to a typed bracket, and an extension can take a key
// only by taking it from the Vim extensions. So the typed `)` goes in, and ours is deleted.
import * as vscode from "vscode";
import { isAttached } from "./languages";
import type { ServerList } from "./wholeWord";

const LITERALS_AND_COMMENTS = /"""[^]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\*[^]*?\*\/|\/\/.*\n/g;

/** The offsets of a pair of brackets that the cursor is in. */
interface Pair {
  opener: number;
  closer: number;
  /** `passed` is ours once the user has typed it, until it is deleted. */
  state: "ours" | "passed" | "editor's";
}

/** Whether a `)` after this text would be in no literal or comment, and would close no bracket of the text. */
function isBalanced(text: string): boolean {
  const code = text.replace(LITERALS_AND_COMMENTS, "");
  return !/["']|\/[/*]/.test(code) && code.split("(").length === code.split(")").length;
}

export class Closers implements vscode.Disposable {
  private calls = new Set<string>();
  private document: vscode.TextDocument | undefined;
  private pairs: Pair[] = [];
  private isDeleting = false;
  private readonly listeners = [
    vscode.workspace.onDidChangeTextDocument((event) => {
      this.onChange(event);
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor: { document }, selections, kind }) => {
      // No kind is an edit's own move: an accepted item passes its end before it settles between the brackets.
      if (document === this.document && kind !== undefined) {
        const cursors = selections.map((it) => document.offsetAt(it.active));
        const hasCursor = ({ opener, closer }: Pair) => cursors.some((at) => opener < at && at <= closer);
        this.pairs = this.pairs.filter((it) => it.state === "passed" || hasCursor(it));
      }
    }),
  ];

  /** Notes the items that would leave the cursor between their brackets. */
  expect(list: ServerList | null): void {
    const snippets = list?.items.map((it) => it.textEdit.newText).filter((it) => it.endsWith("($0)")) ?? [];
    // An answer that VS Code has stopped waiting for is empty, and the list before it still shows.
    if (snippets.length > 0) {
      this.calls = new Set(snippets.map((it) => it.replace(/\$0\)$/, ")").replaceAll("\\$", "$")));
    }
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private onChange({ document, contentChanges, reason }: vscode.TextDocumentChangeEvent): void {
    if (!isAttached(document) || document !== vscode.window.activeTextEditor?.document) {
      this.pairs = document === this.document ? [] : this.pairs;
      return;
    }
    if (document !== this.document || reason !== undefined) {
      [this.document, this.pairs] = [document, []];
    }
    let typed: number[] = [];
    // The changes come last first, so each one's offset is good after those before it.
    for (const { rangeOffset: start, rangeLength, text } of reason === undefined ? contentChanges : []) {
      const isReplaced = (at: number) => start <= at && at < start + rangeLength;
      const moved = (at: number) => (at < start ? at : at + text.length - rangeLength);
      this.pairs = this.pairs
        .filter((it) => !isReplaced(it.opener) && !isReplaced(it.closer))
        .map((it) => ({ ...it, opener: moved(it.opener), closer: moved(it.closer) }));
      typed = typed.map(moved);
      if (text === ")" && rangeLength === 0) {
        typed.push(start);
      } else if (text === "()" || this.calls.has(text)) {
        const closer = start + text.length - 1;
        this.pairs.push({ opener: closer - 1, closer, state: text === "()" ? "editor's" : "ours" });
      }
    }
    if (vscode.workspace.getConfiguration("editor", document).get("autoClosingOvertype") !== "never") {
      typed.forEach((at) => {
        this.stepOver(document, at);
      });
    }
    void this.deletePassed();
  }

  private stepOver(document: vscode.TextDocument, typed: number): void {
    const closedAt = (offset: number) => this.pairs.find((it) => it.closer === offset);
    let next = typed + 1;
    while (closedAt(next)?.state === "passed") {
      next++;
    }
    const pair = closedAt(next);
    // In a quick `))`, VS Code could not step over its own closer, because ours was still in the way.
    if (pair && (pair.state === "ours" || next > typed + 1)) {
      const inside = new vscode.Range(document.positionAt(pair.opener + 1), document.positionAt(typed));
      pair.state = isBalanced(document.getText(inside)) ? "passed" : pair.state;
    }
  }

  private async deletePassed(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const passed = this.pairs.filter((it) => it.state === "passed");
    if (this.isDeleting || passed.length === 0 || !editor || editor.document !== this.document) {
      return;
    }
    const { document } = editor;
    const version = document.version;
    this.isDeleting = true;
    const deleteAll = (builder: vscode.TextEditorEdit) => {
      for (const { closer } of passed) {
        builder.delete(new vscode.Range(document.positionAt(closer), document.positionAt(closer + 1)));
      }
    };
    try {
      await editor.edit(deleteAll, { undoStopBefore: false, undoStopAfter: false });
    } finally {
      this.isDeleting = false;
    }
    // VS Code refuses the edit if another key came first.
    if (document.version !== version) {
      await this.deletePassed();
    }
  }
}
