// The acceptance rate over time.
/** @import { Minute, Status } from "./service.js" */
import { element, fill, find, percent } from "./elements.js";
import { KINDS } from "./service.js";

const BINS = 30;
const HEIGHT = 150;
const MARGIN = { left: 42, right: 8, top: 8, bottom: 22 };

/**
 * @param {string} tag
 * @param {Record<string, number | string>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, String(value));
  }
  node.append(...children);
  return node;
}

/** @param {Minute[]} minutes */
function total(minutes) {
  const offered = minutes.reduce((sum, it) => sum + it.offered, 0);
  const accepted = minutes.reduce((sum, it) => sum + it.accepted, 0);
  const rate = accepted / offered;
  return { offered, rate, text: offered ? `${percent(rate)}, ${accepted} of ${offered}` : "none offered" };
}

/** @param {Status} status */
export function showAcceptance(status) {
  const binMinutes = Number(find("#span", HTMLSelectElement).value);
  const width = find("#chart", HTMLElement).clientWidth;
  const x = (/** @type {number} */ bin) => MARGIN.left + (bin / (BINS - 1)) * (width - MARGIN.left - MARGIN.right);
  const y = (/** @type {number} */ rate) => MARGIN.top + (1 - rate) * (HEIGHT - MARGIN.top - MARGIN.bottom);
  const binOf = (/** @type {Minute} */ it) => BINS - 1 - Math.floor((status.minute - it.minute) / binMinutes);

  const chart = shape("svg", { width, height: HEIGHT, role: "img", "aria-label": "Acceptance rate over time" });
  for (const rate of [0, 0.5, 1]) {
    const label = shape("text", { x: MARGIN.left - 8, y: y(rate) + 4, "text-anchor": "end" }, percent(rate));
    chart.append(shape("line", { x1: x(0), x2: x(BINS - 1), y1: y(rate), y2: y(rate) }), label);
  }
  chart.append(
    shape("text", { x: x(0), y: HEIGHT - 4 }, `${(binMinutes * BINS) / 60} h ago`),
    shape("text", { x: x(BINS - 1), y: HEIGHT - 4, "text-anchor": "end" }, "now"),
  );
  const legend = KINDS.map(([kind, name], hue) => {
    const shown = status.acceptance[kind].filter((it) => binOf(it) >= 0);
    const bins = Array.from({ length: BINS }, (_, bin) => total(shown.filter((it) => binOf(it) === bin)));
    const series = shape("g", { class: `hue-${hue}` });
    let path = "";
    for (const [bin, { offered, rate, text }] of bins.entries()) {
      if (offered) {
        path += `${bins[bin - 1]?.offered ? "L" : "M"}${x(bin)} ${y(rate)}`; // a pause leaves a gap
        series.append(shape("circle", { cx: x(bin), cy: y(rate), r: 3 }, shape("title", {}, `${name}: ${text}`)));
      }
    }
    series.prepend(shape("path", { d: path }));
    chart.append(series);
    return element("li", `hue-${hue}`, `${name}: ${total(shown).text}`);
  });
  fill("#chart", [chart]);
  fill("#rates", legend);
}
