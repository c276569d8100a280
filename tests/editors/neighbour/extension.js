const vscode = require("vscode");

exports.activate = () => {
  const setVim = (active) => vscode.commands.executeCommand("setContext", "vim.active", active);
  vscode.commands.registerCommand("neighbour.insertMode", () => setVim(true));
  vscode.commands.registerCommand("neighbour.normalMode", async () => {
    await setVim(false);
    vscode.window.showInformationMessage("Normal mode");
  });
  vscode.languages.registerInlineCompletionItemProvider("java", {
    provideInlineCompletionItems(document, position, { selectedCompletionInfo: selected }) {
      const isMarked = document.lineAt(position).text.includes("/* neighbour */");
      const isWanted = isMarked && selected && selected.text !== "invoice"; // which is left to Foretype
      return isWanted ? [new vscode.InlineCompletionItem(`${selected.text}.theirs()`, selected.range)] : [];
    },
  });
};
