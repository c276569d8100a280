// Keeps the page up with the service while it can be seen.
import { showAcceptance } from "./chart.js";
import { find } from "./elements.js";
import { showFigures } from "./figures.js";
import { askStatus, messageOf } from "./service.js";
import { offerProjects } from "./trial.js";

const REFRESH_MS = 2000;
const problem = find("#problem", HTMLElement);
let shown = "";
let isAsking = false;

async function refresh() {
  if (document.hidden || isAsking) {
    return;
  }
  isAsking = true;
  try {
    const status = await askStatus();
    const view = JSON.stringify([status, innerWidth, find("#span", HTMLSelectElement).value]);
    problem.hidden = true;
    find("main", HTMLElement).hidden = false;
    // Drawing again would drop the user's selection.
    if (view !== shown) {
      shown = view;
      showFigures(status);
      showAcceptance(status);
      offerProjects(status.projects);
    }
  } catch (error) {
    Object.assign(problem, { hidden: false, textContent: messageOf(error) });
  }
  isAsking = false;
}

const refreshSoon = () => void refresh();
setInterval(refreshSoon, REFRESH_MS);
addEventListener("resize", refreshSoon);
addEventListener("hashchange", refreshSoon);
document.addEventListener("visibilitychange", refreshSoon);
find("#span", HTMLSelectElement).addEventListener("change", refreshSoon);
refreshSoon();
