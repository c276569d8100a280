// The extension's entry point: registers its commands and listeners.
import * as vscode from "vscode";
import { FileInView } from "./fileInView";
import { acceptLine, closeBrace } from "./ghostText";
import { Installation } from "./installation";
import { NextEdits } from "./nextEdit";
import { changeSetting } from "./settings";
import type { Status } from "./status";
import { StatusBar } from "./statusBar";
import { Supervisor } from "./supervisor";
import { offerWalkthrough, showWalkthrough } from "./walkthrough";
import { moveInList } from "./wholeWord";

const CURSOR_REST_MS = 400;
const READ_AT_START = ["foretype.serverPath", "foretype.service", "foretype.languages"];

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
  const onStatus = (status: Status | undefined) => {
    statusBar.show(status);
    void fileInView.showRefusal();
  };
  const supervisor = (running = new Supervisor(new Installation(context, log), onStatus, log, onStart));
  const fileInView = new FileInView(supervisor, statusBar);
  const nextEdits = new NextEdits(() => supervisor.connection);
  const commands = {
    acceptNextEdit: () => nextEdits.accept(),
    acceptAllEdits: () => nextEdits.acceptAll(),
    dismissNextEdit: () => nextEdits.dismiss(),
    suggest: () => supervisor.connection?.ghostText.invoke(),
    moveInList,
    acceptLine,
    closeBrace,
    showKeys: showWalkthrough,
    showStatus: () => statusBar.showDetails(),
    pauseLearning: () => changeSetting("learn", false),
    resumeLearning: () => changeSetting("learn", true),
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
    fileInView,
    nextEdits,
    ...Object.entries(commands).map(([name, action]) => vscode.commands.registerCommand(`foretype.${name}`, action)),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      clearTimeout(resting);
      resting = setTimeout(() => void supervisor.connection?.sendCursor(textEditor), CURSOR_REST_MS);
    }),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (supervisor.isWanted && READ_AT_START.some((name) => change.affectsConfiguration(name))) {
        await supervisor.restart();
      } else if (change.affectsConfiguration("foretype")) {
        await supervisor.connection?.sendSettings();
      }
      fileInView.follow();
    }),
  );
  fileInView.follow();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
