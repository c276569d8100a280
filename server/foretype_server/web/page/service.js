// The page's requests. The token comes in the link's fragment, and then stays in this tab only.

/**
 * @typedef {{ root: string, editors: number, indexing: boolean, learning: boolean, paused: boolean,
 *   progress: number | null, files: number, tokensLearned: number, problem: string | null,
 *   warning: string | null, details: string[] }} Project
 * @typedef {{ answers: number, median: number | null, p90: number | null, p99: number | null }} Latency
 * @typedef {{ minute: number, offered: number, accepted: number }} Minute
 * @typedef {{ editors: number, projects: Project[], models: string[], minute: number,
 *   latency: Record<Kind, Latency>, acceptance: Record<Kind, Minute[]> }} Status
 * @typedef {{ word: string, detail: string, probability: number, shares: number[] }} Item
 * @typedef {{ name: string, description: string }} Expert
 * @typedef {{ inCode: boolean, experts: Expert[], items: Item[] }} Trial
 * @typedef {"list" | "ghost"} Kind
 */

/** @type {[Kind, string][]} */
export const KINDS = [
  ["list", "list"],
  ["ghost", "ghost text"],
];

// A suspended service still takes connections, and never answers.
const TIMEOUT_MS = 5000;

/**
 * @param {string} path
 * @param {string} token
 * @param {RequestInit} options
 */
function send(path, token, options = {}) {
  const headers = { Authorization: `Bearer ${token}` };
  return fetch(path, { ...options, headers, signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => {
    throw new Error("The service does not answer. If you start it anew, open the new link that it prints.");
  });
}

/** A fragment replaces the token only if the service takes it. */
async function takeTokenFromLink() {
  const fragment = location.hash.slice(1);
  if (fragment) {
    if ((await send("/api/status", fragment)).status !== 401) {
      sessionStorage.setItem("token", fragment);
    }
    history.replaceState(null, "", "/");
  }
}

/**
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<unknown>}
 */
async function ask(path, options = {}) {
  const response = await send(path, sessionStorage.getItem("token") ?? "", options);
  if (response.status === 401) {
    throw new Error("This page needs the service's token. Open the link that the service printed at its start.");
  }
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response.json();
}

export async function askStatus() {
  await takeTokenFromLink();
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
