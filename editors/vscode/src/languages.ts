// Which documents Foretype attaches to, by the setting `languages`.
import * as fs from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import type { DocumentSelector } from "vscode-languageclient/node";
import { languages } from "./settings";

const SCHEMES = ["file", "untitled"];
// Plain text, until an extension declares them. Declaring them here would change how VS Code treats typing in them.
const UNDECLARED = [
  { language: "kotlin", pattern: "**/*.{kt,kts}" },
  { language: "toml", pattern: "**/*.toml" },
];
const CONFIGURATION = /^(jsonc?|toml|xml|dockercompose|github-actions-workflow|.*properties|.*yaml)$/;
const BUILD_FILES = ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

export function isFile(document: vscode.TextDocument): boolean {
  return SCHEMES.includes(document.uri.scheme);
}

export function languageOf(document: vscode.TextDocument): string {
  const undeclared = UNDECLARED.find(({ pattern }) =>
    vscode.languages.match({ language: "plaintext", pattern }, document),
  );
  return undeclared?.language ?? document.languageId;
}

export function isAttached(document: vscode.TextDocument): boolean {
  return isFile(document) && languages().includes(languageOf(document));
}

export function documentSelector(): DocumentSelector {
  const chosen = languages();
  const filters = [
    ...chosen.map((language) => ({ language })),
    ...UNDECLARED.filter((it) => chosen.includes(it.language)).map((it) => ({ ...it, language: "plaintext" })),
  ];
  return SCHEMES.flatMap((scheme) => filters.map((it) => ({ scheme, ...it })));
}

function isInBuild(file: string): boolean {
  const folder = path.dirname(file);
  return folder !== file && (BUILD_FILES.some((name) => fs.existsSync(path.join(folder, name))) || isInBuild(folder));
}

/** Configuration is everywhere, so it is worth a server only in a Maven or Gradle project. */
export function startsServer(document: vscode.TextDocument): boolean {
  const isCode = !CONFIGURATION.test(languageOf(document));
  return isAttached(document) && (isCode || (!document.isUntitled && isInBuild(document.fileName)));
}
