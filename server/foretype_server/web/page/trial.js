// The box to try completions in.
/** @import { Item, Project, Trial } from "./service.js" */
import { element, fill, find, percent } from "./elements.js";
import { askTrial, messageOf } from "./service.js";

const code = find("#code", HTMLTextAreaElement);
const chooser = find("#project", HTMLSelectElement);
let shown = "";
let isAsking = false;

/**
 * @param {Item} item
 * @param {string[]} experts
 */
function rowOf(item, experts) {
  const labels = item.shares.map((share, hue) => `${experts[hue] ?? ""} ${percent(share, 1)}`);
  const segments = item.shares.map((share, hue) => {
    const segment = Object.assign(element("span", `hue-${hue}`), { title: labels[hue] });
    segment.style.flexGrow = String(1e6 * Math.max(share, 0));
    return segment;
  });
  const bar = element("span", "bar", ...segments);
  bar.style.width = `${100 * item.probability}%`;
  const summary = element(
    "summary",
    "",
    element("span", "name", element("span", "word", item.word), " ", element("span", "note", item.detail)),
    element("span", "chance", percent(item.probability, 1)),
    bar,
  );
  const shares = element("ul", "legend", ...labels.map((label, hue) => element("li", `hue-${hue}`, label)));
  return element("li", "", element("details", "", summary, shares));
}

/** @param {string} reason */
export function clearTrial(reason) {
  shown = "";
  fill("#items", []);
  fill("#experts", []);
  fill("#silence", [reason]);
}

/** @param {Trial} trial */
function show(trial) {
  const { inCode, experts, items } = trial;
  // Drawing again would close the word that the user has opened.
  if (JSON.stringify(trial) === shown) {
    return;
  }
  const reason = inCode ? "No known word fits." : "The cursor is in a comment or a literal.";
  clearTrial(items.length ? "" : reason);
  shown = JSON.stringify(trial);
  const rows = items.map((item) => rowOf(item, experts));
  fill("#items", rows);
  fill("#experts", rows.length ? experts.map((name, hue) => element("li", `hue-${hue}`, name)) : []);
}

function currentPlace() {
  const cursor = code.selectionStart;
  return { project: chooser.value || null, before: code.value.slice(0, cursor), after: code.value.slice(cursor) };
}

/** One request is in flight at a time; its answer asks again if the user has typed on. */
export async function refreshTrial() {
  if (isAsking) {
    return;
  }
  const place = currentPlace();
  isAsking = true;
  try {
    show(await askTrial(place));
  } catch (error) {
    clearTrial(messageOf(error));
  }
  isAsking = false;
  if (JSON.stringify(place) !== JSON.stringify(currentPlace())) {
    await refreshTrial();
  }
}

/** @param {Project[]} projects */
export function offerProjects(projects) {
  const roots = ["", ...new Set(projects.map((it) => it.root))];
  if (JSON.stringify(roots) !== JSON.stringify([...chooser.options].map((it) => it.value))) {
    const chosen = chooser.value;
    chooser.replaceChildren(...roots.map((root) => new Option(root || "no project", root, false, root === chosen)));
  }
}

code.setSelectionRange(code.value.length, code.value.length);
// A click inside a selection moves the cursor only after the button is released, so no pointer event will do.
document.addEventListener("selectionchange", () => void (document.activeElement === code && refreshTrial()));
code.addEventListener("input", () => void refreshTrial());
chooser.addEventListener("change", () => void refreshTrial());
