// Finds the languages for which another extension gives a list, so that Foretype only adds a few items to it.
import * as vscode from "vscode";

const EXTENSIONS: [languages: RegExp, ids: string[]][] = [
  [/^java$/, ["redhat.java", "Oracle.oracle-java", "ASF.apache-netbeans-java", "georgewfraser.vscode-javac"]],
  [/^kotlin/, ["fwcd.kotlin", "JetBrains.kotlin"]],
  [/^python$/, ["ms-python.python", "ms-pyright.pyright", "detachhead.basedpyright", "astral-sh.ty", "meta.pyrefly"]],
  [/^(java|type)script/, ["vscode.typescript-language-features"]],
  [/^html$/, ["vscode.html-language-features"]],
  [/^jsonc?$/, ["vscode.json-language-features"]],
  [/^(css|scss|less)$/, ["vscode.css-language-features"]],
  [/^xml$/, ["redhat.vscode-xml"]],
  [/^(yaml|dockercompose|github-actions-workflow)$/, ["redhat.vscode-yaml"]],
  [/^spring-boot-properties/, ["vmware.vscode-spring-boot"]],
  [/^toml$/, ["tamasfe.even-better-toml"]],
  [/^sql$/, ["ms-mssql.mssql", "mtxr.sqltools"]],
];

export function hasOtherList(language: string): boolean {
  const ids = EXTENSIONS.find(([languages]) => languages.test(language))?.[1] ?? [];
  return ids.some((id) => vscode.extensions.getExtension(id)?.isActive);
}
