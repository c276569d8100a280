// Asks for ghost text by hand, tells the key bindings whether it is Foretype's, and closes a brace that it ends with.
import * as vscode from "vscode";
import { setContext } from "./contextKeys";
import { isAttached } from "./languages";

const READING_MS = 1000;

export class GhostText implements vscode.Disposable {
  private isInvoked = false;
  private last: { document: vscode.TextDocument; start: vscode.Position; text: string } | undefined;
  private shown: { at: vscode.Position; time: number } | undefined;
  /** Whether ghost text showed long enough to be read before the latest request, and one key was typed then. */
  lastWasRead = false;
  private readonly listener = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges: [change] }) => {
    if (isAttached(document) && change?.text.endsWith("\n") === false) {
      void setContext("lineAccepted", false);
    }
  });

  /** Asks for the best text, however unsure. */
  async invoke(): Promise<void> {
    // An open list would allow only text that extends its selected item.
    await vscode.commands.executeCommand("hideSuggestWidget");
    await vscode.commands.executeCommand("editor.action.inlineSuggest.hide");
    this.isInvoked = true;
    await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: "Foretype is writing" }, () =>
      vscode.commands.executeCommand("editor.action.inlineSuggest.trigger"),
    );
    this.isInvoked = false;
  }

  /** VS Code also says "invoked" when the toolbar of ghost text shows, as it does under the mouse. */
  triggerKind(
    document: vscode.TextDocument,
    at: vscode.Position,
    { triggerKind, selectedCompletionInfo }: vscode.InlineCompletionContext,
  ): vscode.InlineCompletionTriggerKind {
    const isShown = !this.isInvoked && this.isFollowed(document, at, selectedCompletionInfo?.text);
    return isShown ? vscode.InlineCompletionTriggerKind.Automatic : triggerKind;
  }

  /** If another extension answers first, VS Code shows its text and cancels our request, so no offer follows. */
  expect(document: vscode.TextDocument, at: vscode.Position, selected: string | undefined): void {
    const shown = this.shown;
    this.lastWasRead = !!shown && performance.now() - shown.time >= READING_MS && at.isEqual(shown.at.translate(0, 1));
    this.shown = undefined;
    if (!this.isFollowed(document, at, selected)) {
      void setContext("ghostTextVisible", false);
    }
  }

  /** `selected` is the text of the list's selected item, which VS Code requires ghost text to extend. */
  async offer(
    document: vscode.TextDocument,
    at: vscode.Position,
    selected: string | undefined,
    item?: vscode.InlineCompletionItem,
  ): Promise<void> {
    if (item?.range && typeof item.insertText === "string") {
      this.last = { document, start: item.range.start, text: item.insertText };
      this.shown = { at, time: performance.now() };
      // A brace inside the range was in the line already, and so has its closer.
      if (item.insertText.endsWith("{") && !document.getText(item.range).endsWith("{")) {
        // A snippet would close it too, but cannot be accepted a word at a time.
        item.command = { title: "Close Brace", command: "foretype.closeBrace", arguments: [item.command] };
      }
    }
    await setContext("ghostTextVisible", this.isFollowed(document, at, selected));
  }

  dispose(): void {
    this.listener.dispose();
    void setContext("ghostTextVisible", false);
  }

  /** VS Code may go on showing ghost text that the user is typing out, whatever the next answer is. */
  private isFollowed(document: vscode.TextDocument, at: vscode.Position, selected: string | undefined): boolean {
    if (this.last?.document !== document || at.isBefore(this.last.start)) {
      return false;
    }
    const typed = selected ?? document.getText(new vscode.Range(this.last.start, at));
    return this.last.text.length > typed.length && this.last.text.startsWith(typed);
  }
}

/** This leaves the cursor in front of the next line's indentation, where Tab would otherwise indent. */
export async function acceptLine(): Promise<void> {
  await setContext("lineAccepted", true);
  await vscode.commands.executeCommand("editor.action.inlineSuggest.acceptNextLine");
}

/** Closes the brace before the cursor, as VS Code does when one is typed. Then runs the server's command. */
export async function closeBrace(command?: vscode.Command | null): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor && vscode.workspace.getConfiguration("editor", editor.document).get("autoClosingBrackets") !== "never") {
    const braces = editor.selections
      .map(({ active }) => new vscode.Range(active.with({ character: Math.max(active.character - 1, 0) }), active))
      .filter((it) => editor.document.getText(it) === "{");
    if (braces.length > 0) {
      await editor.insertSnippet(new vscode.SnippetString("{$0}"), braces, {
        undoStopBefore: false,
        undoStopAfter: true,
      });
    }
  }
  if (command) {
    await vscode.commands.executeCommand(command.command, ...((command.arguments ?? []) as unknown[]));
  }
}
