// Keeps the page up with the service while it can be seen.
import { showAcceptance } from "./chart.js";
import { fill, find } from "./elements.js";
import { showFigures } from "./figures.js";
import { askStatus, messageOf } from "./service.js";
import { clearTrial, offerProjects, refreshTrial } from "./trial.js";

const REFRESH_MS = 2000;
const problem = find("#problem", HTMLElement);
const main = find("main", HTMLElement);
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
    main.hidden = false;
    main.classList.remove("offline");
    // Drawing again would drop the user's selection.
    if (view !== shown) {
      shown = view;
      showFigures(status);
      showAcceptance(status);
      offerProjects(status.projects);
    }
    // The project may have changed in ways that its status does not show.
    void refreshTrial();
  } catch (error) {
    Object.assign(problem, { hidden: false, textContent: messageOf(error) });
    shown = "";
    main.classList.add("offline");
    fill("#editors", []);
    clearTrial("");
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
