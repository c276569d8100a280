// Leads a newcomer to the walkthrough of the keys, which package.json declares.
import * as vscode from "vscode";

const WAS_OFFERED = "walkthroughOffered";

export async function showWalkthrough(): Promise<void> {
  const open = () => vscode.commands.executeCommand("workbench.action.openWalkthrough", "foretype.foretype#keys");
  // In a new profile the first call only makes VS Code read the extensions' walkthroughs, and shows its own.
  await open();
  await open();
}

/** Once only. It is not opened unasked, since the user may be typing. */
export async function offerWalkthrough(memory: vscode.Memento): Promise<void> {
  if (memory.get(WAS_OFFERED)) {
    return;
  }
  await memory.update(WAS_OFFERED, true);
  const message = "Foretype is running. Tab takes its grey text, and repeats your last edit at the next place.";
  if (await vscode.window.showInformationMessage(message, "Show Keys")) {
    await showWalkthrough();
  }
}
