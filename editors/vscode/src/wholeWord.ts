// Keeps `foretype.wholeWord` true while Enter should break the line, and not take the list's selected item.
import * as vscode from "vscode";
import { setContext } from "./contextKeys";
import { isAttached } from "./languages";

const ENDS_IN_WORD = /[\p{L}\p{N}_$]$/u;

export interface ServerList {
  items: { textEdit: { newText: string } }[];
  wholeWord?: boolean;
}

export class WholeWord implements vscode.Disposable {
  private keysTyped = 0;
  private hasItems = false;
  private readonly listener = vscode.workspace.onDidChangeTextDocument(({ document, contentChanges: [change] }) => {
    if (!isAttached(document) || !change) {
      return;
    }
    this.keysTyped++;
    if (change.text && !ENDS_IN_WORD.test(change.text)) {
      void setContext("wholeWord", false);
    } else if (this.hasItems) {
      // Until the server answers, VS Code shows the list of the word before this key, which may have finished it.
      void setContext("wholeWord", true);
    }
  });

  /** Waits for a list, and takes its verdict unless the user has typed on. */
  async follow(request: Promise<ServerList | null>): Promise<ServerList | null> {
    const asked = this.keysTyped;
    const list = await request;
    if (asked === this.keysTyped) {
      this.hasItems = Boolean(list?.items.length);
      await setContext("wholeWord", list?.wholeWord ?? false);
    }
    return list;
  }

  dispose(): void {
    this.listener.dispose();
    void setContext("wholeWord", false);
  }
}

/** Runs a command that picks an item, which Enter then takes. */
export async function moveInList(command: string): Promise<void> {
  await setContext("wholeWord", false);
  await vscode.commands.executeCommand(command);
}
