// The server's status, and the words for it.

export interface Fetch {
  folder: string;
  command: string;
}

interface Model {
  state: "off" | "absent" | "fetching" | "converting" | "loading" | "ready" | "unloaded" | "failed";
  progress: number | null;
  leavesMachine: boolean;
}

export interface Status {
  indexing: boolean;
  learning: boolean;
  paused: boolean;
  loading?: boolean;
  files: number;
  tokensLearned: number;
  libraries?: { fetch: Fetch[] };
  model?: Model;
  /** A few words on what is missing. */
  warning?: string | null;
  /** The JDK, the libraries, the model and any problem, as lines of plain text. */
  details?: string[];
  /** Why the document that was asked about gets no suggestions. */
  off?: string | null;
}

export const STARTING: Status = { indexing: true, learning: false, paused: false, files: 0, tokensLearned: 0 };

export function stateOf(status: Status): "indexing" | "paused" | "learning" | "ready" {
  return status.indexing ? "indexing" : status.paused ? "paused" : status.learning ? "learning" : "ready";
}

export function warningsOf({ indexing, warning, model }: Status): string[] {
  return [...(warning && !indexing ? [warning] : []), ...(model?.state === "failed" ? ["model failed"] : [])];
}

function loadingOf({ model }: Status): string {
  const percent = model?.progress == null ? "" : ` ${String(Math.floor(100 * model.progress))}%`;
  return model?.state === "fetching" ? `fetching the model${percent}` : "loading the model";
}

/** What is missing or still on its way takes the place of "ready". */
export function summaryOf(status: Status): string {
  const notes = [...(status.loading ? [loadingOf(status)] : []), ...warningsOf(status)];
  const state = stateOf(status) === "ready" && notes.length > 0 ? [] : [stateOf(status)];
  return [...state, ...notes, ...(status.model?.leavesMachine ? ["code leaves this machine"] : [])].join(", ");
}

export function linesOf({ files, tokensLearned, details = [] }: Status): string[] {
  return [`${files.toLocaleString()} files, ${tokensLearned.toLocaleString()} tokens learned`, ...details];
}
