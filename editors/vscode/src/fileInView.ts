// Follows the active editor: starts the server for it, and keeps the key bindings and the status true for it.
import * as vscode from "vscode";
import { setBoundLanguage } from "./contextKeys";
import { isAttached, isFile, languageOf, startsServer } from "./languages";
import type { Refusal, StatusBar } from "./statusBar";
import type { Supervisor } from "./supervisor";

export class FileInView implements vscode.Disposable {
  private asked = 0;
  private readonly listeners = [
    vscode.window.onDidChangeActiveTextEditor(() => {
      this.follow();
    }),
    // This also tells of a change of a document's language.
    vscode.workspace.onDidOpenTextDocument((document) => {
      if (document === vscode.window.activeTextEditor?.document) {
        setImmediate(() => {
          this.follow();
        });
      }
    }),
  ];

  constructor(
    private readonly supervisor: Supervisor,
    private readonly statusBar: StatusBar,
  ) {}

  follow(): void {
    const document = vscode.window.activeTextEditor?.document;
    void setBoundLanguage(document && isAttached(document) ? document.languageId : undefined);
    if (document && !this.supervisor.isWanted && startsServer(document)) {
      void this.supervisor.restart();
    }
    void this.showRefusal();
  }

  async showRefusal(): Promise<void> {
    const asked = ++this.asked;
    const refusal = await this.refusal();
    if (asked === this.asked) {
      this.statusBar.showRefusal(refusal);
    }
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private async refusal(): Promise<Refusal | undefined> {
    const document = vscode.window.activeTextEditor?.document;
    if (!document) {
      return undefined;
    }
    if (!isAttached(document)) {
      return isFile(document) ? { language: languageOf(document) } : { reason: "it is no file of a project" };
    }
    // The request fails if the server stops meanwhile, and the status then says so.
    const reason = await this.supervisor.connection?.refusal(document).catch(() => undefined);
    return reason ? { reason } : undefined;
  }
}
