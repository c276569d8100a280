// The page's requests. The token comes in the link's fragment, and then stays in this tab only.

/**
 * @typedef {{ root: string, editors: number, indexing: boolean, learning: boolean, paused: boolean,
 *   progress: number | null, files: number, tokensLearned: number, problem: string | null }} Project
 * @typedef {{ answers: number, median: number | null, p90: number | null, p99: number | null }} Latency
 * @typedef {{ minute: number, offered: number, accepted: number }} Minute
 * @typedef {{ editors: number, projects: Project[], minute: number, latency: Record<Kind, Latency>,
 *   acceptance: Record<Kind, Minute[]> }} Status
 * @typedef {{ word: string, detail: string, probability: number, shares: number[] }} Item
 * @typedef {{ inCode: boolean, experts: string[], items: Item[] }} Trial
 * @typedef {"list" | "ghost"} Kind
 */

/** @type {[Kind, string][]} */
export const KINDS = [
  ["list", "list"],
  ["ghost", "ghost text"],
];

/**
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<unknown>}
 */
async function ask(path, options = {}) {
  if (location.hash) {
    sessionStorage.setItem("token", location.hash.slice(1));
    history.replaceState(null, "", "/");
  }
  const headers = { Authorization: `Bearer ${sessionStorage.getItem("token") ?? ""}` };
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Error("The service does not answer. Once it runs again, open the new link that it prints.");
  });
  if (response.status === 401) {
    throw new Error("This page needs the service's token. Open the link that the service printed at its start.");
  }
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response.json();
}

export async function askStatus() {
  return /** @type {Status} */ (await ask("/api/status"));
}

/** @param {{ project: string | null, before: string, after: string }} place */
export async function askTrial(place) {
  return /** @type {Trial} */ (await ask("/api/try", { method: "POST", body: JSON.stringify(place) }));
}

/** @param {unknown} error */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
