// The box to try completions in.
/** @import { Item, Project } from "./service.js" */
import { element, fill, find, percent } from "./elements.js";
import { askTrial, messageOf } from "./service.js";

const code = find("#code", HTMLTextAreaElement);
const chooser = find("#project", HTMLSelectElement);
let lastAsked = "";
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

/** One request is in flight at a time; its answer asks again if the user has typed on. */
async function refresh() {
  const cursor = code.selectionStart;
  const place = {
    project: chooser.value || null,
    before: code.value.slice(0, cursor),
    after: code.value.slice(cursor),
  };
  if (isAsking || JSON.stringify(place) === lastAsked) {
    return;
  }
  [isAsking, lastAsked] = [true, JSON.stringify(place)];
  try {
    const { inCode, experts, items } = await askTrial(place);
    const rows = items.map((item) => rowOf(item, experts));
    const reason = inCode ? "No known word fits." : "The cursor is in a comment or a literal.";
    fill("#items", rows);
    fill("#experts", rows.length ? experts.map((name, hue) => element("li", `hue-${hue}`, name)) : []);
    fill("#silence", rows.length ? [] : [reason]);
  } catch (error) {
    fill("#items", []);
    fill("#experts", []);
    fill("#silence", [messageOf(error)]);
  }
  isAsking = false;
  await refresh();
}

/** @param {Project[]} projects */
export function offerProjects(projects) {
  const roots = ["", ...new Set(projects.map((it) => it.root))];
  if (JSON.stringify(roots) !== JSON.stringify([...chooser.options].map((it) => it.value))) {
    const chosen = chooser.value;
    chooser.replaceChildren(...roots.map((root) => new Option(root || "no project", root, false, root === chosen)));
  }
  void refresh();
}

code.setSelectionRange(code.value.length, code.value.length);
for (const event of ["input", "keyup", "pointerup"]) {
  code.addEventListener(event, () => void refresh());
}
chooser.addEventListener("change", () => void refresh());
