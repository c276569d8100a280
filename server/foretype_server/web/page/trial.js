// The box to try completions in.
/** @import { Expert, Item, Project, Trial } from "./service.js" */
import { element, fill, find, percent } from "./elements.js";
import { askTrial, messageOf } from "./service.js";

const code = find("#code", HTMLTextAreaElement);
const chooser = find("#project", HTMLSelectElement);
/** @type {Set<string>} The words whose shares the user has opened. */
const opened = new Set();
let shown = "";
let isAsking = false;

/**
 * Gives a node the colour of one of any number of experts. Neighbours also differ in lightness.
 * @param {HTMLElement} node
 * @param {number} number
 * @param {Expert[]} experts
 */
function coloured(node, number, experts) {
  const [hue, step] = [255 + (360 * number) / experts.length, 0.2 * (number % 2)];
  node.style.setProperty("--hue", `light-dark(oklch(${0.55 + step} 0.15 ${hue}), oklch(${0.65 + step} 0.14 ${hue}))`);
  return node;
}

/**
 * @param {Item} item
 * @param {Expert[]} experts
 */
function rowOf(item, experts) {
  const name = element("span", "name", element("span", "word", item.word), " ", element("span", "note", item.detail));
  if (!item.shares.length) {
    return element("li", "unranked", name);
  }
  const labels = item.shares.map((share, number) => `${experts[number]?.name ?? ""} ${percent(share, 1)}`);
  const segments = item.shares.map((share, number) => {
    const segment = Object.assign(element("span", ""), { title: labels[number] });
    segment.style.flexGrow = String(1e6 * Math.max(share, 0));
    return coloured(segment, number, experts);
  });
  const bar = element("span", "bar", ...segments);
  bar.style.width = `${100 * item.probability}%`;
  const summary = element("summary", "", name, element("span", "chance", percent(item.probability, 1)), bar);
  const shares = labels.map((label, number) => coloured(element("li", "", label), number, experts));
  const details = element("details", "", summary, element("ul", "legend", ...shares));
  details.open = opened.has(item.word);
  summary.addEventListener("click", () => (details.open ? opened.delete(item.word) : opened.add(item.word)));
  return element("li", "", details);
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
  // Drawing again would drop the user's selection.
  if (JSON.stringify(trial) === shown) {
    return;
  }
  const reason = inCode ? "No known word fits." : "The cursor is in a comment or a literal.";
  const isRanked = items.some((item) => item.shares.length);
  clearTrial(isRanked ? "" : items.length ? "In Javadoc rules make the list, and no expert has a share." : reason);
  shown = JSON.stringify(trial);
  const rows = items.map((item) => rowOf(item, experts));
  const legend = experts.map(({ name, description }, number) =>
    coloured(element("li", "", name, " ", element("span", "note", description)), number, experts),
  );
  fill("#items", rows);
  fill("#experts", isRanked ? legend : []);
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

/**
 * The chosen project stays while its editor is away, as when that reconnects.
 * @param {Project[]} projects
 */
export function offerProjects(projects) {
  const chosen = chooser.value;
  const roots = [...new Set(["", ...projects.map((it) => it.root), chosen])];
  if (JSON.stringify(roots) !== JSON.stringify([...chooser.options].map((it) => it.value))) {
    chooser.replaceChildren(...roots.map((root) => new Option(root || "no project", root, false, root === chosen)));
  }
}

code.setSelectionRange(code.value.length, code.value.length);
// A click inside a selection moves the cursor only after the button is released, so no pointer event will do.
document.addEventListener("selectionchange", () => void (document.activeElement === code && refreshTrial()));
code.addEventListener("input", () => void refreshTrial());
chooser.addEventListener("change", () => void refreshTrial());
