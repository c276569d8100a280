// The projects, the pretrained models and the latency.
/** @import { Project, Status } from "./service.js" */
import { counted, element, fill, percent } from "./elements.js";
import { KINDS } from "./service.js";

/** @param {Project} project */
function rowOf(project) {
  const atRest = project.warning ?? (project.paused ? "paused" : "ready");
  const state = project.indexing ? "indexing" : project.learning && !project.paused ? "learning" : atRest;
  const facts = [
    counted(project.editors, "editor"),
    counted(project.files, "file"),
    `${counted(project.tokensLearned, "token")} learned`,
  ];
  const row = element(
    "div",
    "project",
    element("p", "root", project.root),
    element("p", "state", project.progress === null ? state : `${state} ${percent(project.progress)}`),
    element("p", "note", facts.join(" · ")),
  );
  if (project.progress !== null) {
    row.append(Object.assign(element("progress", "hue-0"), { value: project.progress, ariaLabel: state }));
  }
  row.append(...project.details.map((it) => element("p", it === project.problem ? "detail problem" : "detail", it)));
  return row;
}

/** @param {Status} status */
export function showFigures(status) {
  fill("#editors", [`${counted(status.editors, "editor")} connected`]);
  const advice = status.editors
    ? "Open a folder in your editor to have it learned. An editor on one of the papers' models opens none."
    : "An editor whose setting “service” is on connects when its Foretype server starts: restart that server.";
  const hint = element("p", "note", `No project is open. ${advice}`);
  fill("#projects", status.projects.length ? status.projects.map(rowOf) : [hint]);
  const models = status.models.map((it) => element("p", "note", it));
  fill("#models", models);
  const rows = KINDS.map(([kind, name]) => {
    const { median, p90, p99, answers } = status.latency[kind];
    const times = [median, p90, p99].map((time) => (time === null ? "–" : time.toFixed(time < 100 ? 1 : 0)));
    const cells = [...times, answers.toLocaleString("en")].map((text) => element("td", "", text));
    return element("tr", "", element("th", "", name), ...cells);
  });
  fill("#latency", rows);
}
