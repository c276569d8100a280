// One running server, and the language client that talks to it.
import * as os from "node:os";
import * as vscode from "vscode";
import {
  CompletionRequest,
  DidChangeConfigurationNotification,
  type InlineCompletionParams,
  InlineCompletionRequest,
  LanguageClient,
  type Location,
  type Range,
  RevealOutputChannelOn,
  State,
  type TextEdit,
} from "vscode-languageclient/node";
import { AcceptedWord } from "./acceptedWord";
import { Closers } from "./closers";
import { GhostText } from "./ghostText";
import { documentSelector, isAttached } from "./languages";
import type { NextEditAnswer } from "./nextEditView";
import { configuration, serverSettings } from "./settings";
import { STARTING, type Status } from "./status";
import { type ServerList, WholeWord } from "./wholeWord";

const STOP_TIMEOUT_MS = 5000;

interface NextEditResult {
  edits: (TextEdit & { uri: string; oldLines: string[]; additionalTextEdits: TextEdit[]; selection?: Range })[];
  position?: number;
  total?: number;
  unmended?: Location[];
}

/** A client that logs failures without a notification for each. The extension shows one of its own. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

export class Connection {
  private readonly client: LanguageClient;
  private readonly acceptedWord = new AcceptedWord();
  private readonly closers = new Closers();
  readonly ghostText = new GhostText();
  private readonly wholeWord = new WholeWord();
  private sentSettings: Record<string, unknown> = {};

  constructor(
    private readonly program: string,
    log: vscode.LogOutputChannel,
    private readonly onStatus: (status: Status | undefined) => void,
  ) {
    // The library starts the program again when it exits, as it does on losing the service.
    const args = configuration().get("service") ? ["serve", "--connect"] : ["serve"];
    this.client = new QuietClient(
      "foretype",
      "Foretype",
      { command: program, args, options: { cwd: os.homedir() } },
      {
        documentSelector: documentSelector(),
        outputChannel: log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: () => (this.sentSettings = serverSettings()),
        initializationFailedHandler: () => false,
        middleware: {
          // No event says that another extension has become active, so look before each list.
          provideCompletionItem: async (document, position, context, token, next) => {
            await this.sendSettings();
            return next(document, position, context, token);
          },
          provideInlineCompletionItems: async (document, position, context, token, next) => {
            const selected = context.selectedCompletionInfo ?? this.acceptedWord.before(document, position);
            const triggerKind = this.ghostText.triggerKind(document, position, context);
            this.ghostText.expect(document, position, context.selectedCompletionInfo?.text);
            // Markup is Emmet's expansion, and Tab must stay its key.
            const result = selected?.text.startsWith("<")
              ? []
              : await next(document, position, { triggerKind, selectedCompletionInfo: selected }, token);
            if (!token.isCancellationRequested) {
              const item = Array.isArray(result) ? result[0] : undefined;
              await this.ghostText.offer(document, position, context.selectedCompletionInfo?.text, item);
            }
            return result;
          },
          // The library drops fields that LSP lacks: `lastWasRead` on the way out, and `wholeWord` on the way in.
          sendRequest: async (type, params, token, next) => {
            if (type === InlineCompletionRequest.type) {
              Object.assign((params as InlineCompletionParams).context, { lastWasRead: this.ghostText.lastWasRead });
            }
            const answer = next(type, params, token);
            if (type === CompletionRequest.type) {
              this.closers.expect(await this.wholeWord.follow(answer as Promise<ServerList | null>));
            }
            return answer;
          },
          // The status bar item already shows this.
          handleWorkDoneProgress: (token, progress, next) => {
            if (progress.kind === "end") {
              next(token, progress);
            }
          },
        },
      },
    );
    this.client.onNotification("foretype/statusChanged", onStatus);
    this.client.onDidChangeState(({ newState }) => {
      if (newState !== State.Running) {
        onStatus(newState === State.Starting ? STARTING : undefined);
      }
    });
  }

  async start(): Promise<void> {
    try {
      await this.client.start();
    } catch {
      throw new Error(`${this.program} did not start. The log has what it said.`);
    }
    this.onStatus(await this.client.sendRequest<Status>("foretype/status"));
  }

  async stop(): Promise<void> {
    // This rejects if the server has died or is slow to go, and the library then ends the process.
    await this.client.dispose(STOP_TIMEOUT_MS).catch(() => undefined);
    vscode.Disposable.from(this.acceptedWord, this.closers, this.ghostText, this.wholeWord).dispose();
    this.onStatus(undefined);
  }

  async sendSettings(): Promise<void> {
    const settings = serverSettings();
    if (this.client.isRunning() && JSON.stringify(settings) !== JSON.stringify(this.sentSettings)) {
      this.sentSettings = settings;
      await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings: { foretype: settings } });
    }
  }

  async sendCursor({ document, selection }: vscode.TextEditor): Promise<void> {
    if (this.client.isRunning() && isAttached(document)) {
      const place = this.client.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active);
      await this.client.sendNotification("foretype/cursor", place);
    }
  }

  /** Why the server gives no suggestions in this document, if it gives none. */
  async refusal(document: vscode.TextDocument): Promise<string | undefined> {
    if (!this.client.isRunning()) {
      return undefined;
    }
    const textDocument = this.client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    const { off } = await this.client.sendRequest<Status>("foretype/status", { textDocument });
    return off ?? undefined;
  }

  async nextEdits(
    method: "foretype/nextEdit" | "foretype/allEdits",
    { document, selection }: vscode.TextEditor,
  ): Promise<NextEditAnswer | undefined> {
    if (!this.client.isRunning()) {
      return undefined;
    }
    const { code2ProtocolConverter: toServer, protocol2CodeConverter: fromServer } = this.client;
    const place = toServer.asTextDocumentPositionParams(document, selection.active);
    const result = await this.client.sendRequest<NextEditResult>(method, place);
    return {
      ...result,
      edits: result.edits.map((found) => ({
        uri: fromServer.asUri(found.uri),
        edit: fromServer.asTextEdit(found),
        imports: found.additionalTextEdits.map((it) => fromServer.asTextEdit(it)),
        oldLines: found.oldLines,
        selection: fromServer.asRange(found.selection),
      })),
      unmended: (result.unmended ?? []).map((it) => fromServer.asLocation(it)),
    };
  }

  async dismissEdit(): Promise<void> {
    if (this.client.isRunning()) {
      // Without parameters the library sends `[null]`, which the server refuses.
      await this.client.sendNotification("foretype/dismissEdit", {});
    }
  }

  async forget(): Promise<void> {
    await this.client.sendRequest("foretype/forget");
  }
}
