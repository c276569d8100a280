// The extension's entry point: registers its commands and listeners, and starts the server.
import * as vscode from "vscode";
import { acceptLine, closeBrace } from "./ghostText";
import { Installation } from "./installation";
import { NextEdits } from "./nextEdit";
import { setLearning } from "./settings";
import { StatusBar } from "./statusBar";
import { Supervisor } from "./supervisor";
import { offerWalkthrough, showWalkthrough } from "./walkthrough";
import { moveInList } from "./wholeWord";

const CURSOR_REST_MS = 150;

let running: Supervisor | undefined;

async function forget(supervisor: Supervisor): Promise<void> {
  const question = "Erase what Foretype has learned of this project?";
  if (!supervisor.connection) {
    void vscode.window.showWarningMessage("Foretype's server is not running, so nothing was erased.");
  } else if (await vscode.window.showWarningMessage(question, { modal: true }, "Erase")) {
    await supervisor.connection.forget();
    void vscode.window.showInformationMessage("Foretype forgot this project.");
  }
}

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Foretype", { log: true });
  const statusBar = new StatusBar();
  const onStart = () => void offerWalkthrough(context.globalState);
  const supervisor = (running = new Supervisor(new Installation(context, log), statusBar, log, onStart));
  const nextEdits = new NextEdits(() => supervisor.connection);
  const commands = {
    acceptNextEdit: () => nextEdits.accept(),
    acceptAllEdits: () => nextEdits.acceptAll(),
    dismissNextEdit: () => nextEdits.dismiss(),
    moveInList,
    acceptLine,
    closeBrace,
    showKeys: showWalkthrough,
    showStatus: () => statusBar.showDetails(),
    pauseLearning: () => setLearning(false),
    resumeLearning: () => setLearning(true),
    forget: () => forget(supervisor),
    restart: () => supervisor.restart(),
    install: () => supervisor.install(),
    showLog: () => {
      log.show();
    },
  };
  let resting: NodeJS.Timeout | undefined;
  context.subscriptions.push(
    log,
    statusBar,
    nextEdits,
    ...Object.entries(commands).map(([name, action]) => vscode.commands.registerCommand(`foretype.${name}`, action)),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      clearTimeout(resting);
      resting = setTimeout(() => void supervisor.connection?.sendCursor(textEditor), CURSOR_REST_MS);
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (["foretype.serverPath", "foretype.service"].some((name) => change.affectsConfiguration(name))) {
        await supervisor.restart();
      } else if (change.affectsConfiguration("foretype")) {
        await supervisor.connection?.sendSettings();
      }
    }),
  );
  void supervisor.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
