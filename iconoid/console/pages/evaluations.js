// Measures builds against labelled photos.

import { api, send } from "../base/api.js";
import { el } from "../base/dom.js";
import { go, href, refresh } from "../base/router.js";
import { dotted, moment } from "../base/words.js";
import { button, checkbox, field } from "../parts/controls.js";
import { ask } from "../parts/dialogs.js";
import { jobCard, refusalList } from "../parts/jobs.js";
import { backLink, emptyState, heading, paged, tabs } from "../parts/layout.js";
import { TABS } from "./builds.js";

export async function evaluationsPage({ signal }) {
  const jobs = await paged("/v1/evaluations", { limit: 20 }, signal, el("div.stack"), (job) => jobCard(job, signal));
  return [
    heading("Evaluations", "How good a build is on your own labelled photos.", tabs(TABS, "evaluations")),
    el("div.row", button("New evaluation", askToEvaluate, { kind: "primary", symbol: "plus" })),
    jobs.items.length ? jobs.nodes : emptyState("check", "No evaluations yet", "A few dozen labelled photos will do."),
  ];
}

export async function evaluationPage({ id, signal }) {
  const [{ builds, table, report }, job] = await Promise.all([
    api.get(`/v1/evaluations/${id}`, {}, signal),
    api.get(`/v1/jobs/${id}`, {}, signal),
  ]);
  const actions = [
    button("Delete", () => discard(id), { symbol: "remove" }),
    button("Download the report", () => download(report), { kind: "primary" }),
  ];
  const column = ({ build, title }) => el("th", { scope: "col" }, el("a", { href: href(`builds/${build}`) }, title));
  const line = ({ measure, meaning, values }) =>
    el(
      "tr",
      el("th", { scope: "row" }, measure, el("small", meaning)),
      values.map((value) => el("td", value)),
    );
  const section = ({ title, lines }) =>
    el(
      "section.panel.figures",
      { tabindex: 0, "aria-label": title },
      el("table", el("tr", el("th", { scope: "col" }, el("h2", title)), builds.map(column)), lines.map(line)),
    );
  return [
    backLink("evaluations", "Evaluations"),
    heading(`Evaluation of ${moment(job.created)}`, "The report adds the curves, and shows the mistakes.", actions),
    refusalList(job.report.refusals ?? [], job.report.refused),
    table.map(section),
  ];
}

async function askToEvaluate() {
  const finished = (await api.get("/v1/builds", { limit: 30 })).items.filter((build) => build.summary);
  const usual = (finished.find((build) => build.published) ?? finished[0])?.options;
  function choice({ id, created, published, draft, options }) {
    const changes = Object.entries(options).map(([name, value]) => value !== usual[name] && `${name}=${value}`);
    const label = dotted(moment(created), published ? "published" : draft && "draft", ...changes);
    return checkbox(label, { name: id, checked: published });
  }
  const hint = "A zip of pictures with a CSV file that has the columns file and landmark. Or a CSV file with photos' ids.";
  const content = [
    field("Labels", el("input", { name: "labels", type: "file", accept: ".zip,.csv,.tsv,.txt", required: true }), hint),
    el("div.stack", { role: "group", "aria-label": "Builds" }, finished.map(choice)),
  ];
  function start({ labels, ...chosen }) {
    const builds = new URLSearchParams(Object.keys(chosen).map((id) => ["build", id]));
    return api.post(`/v1/evaluations?${builds}`, labels);
  }
  if (await ask("New evaluation", content, "Evaluate", start)) await refresh();
}

async function download(path) {
  const address = URL.createObjectURL(await (await send("GET", path)).blob());
  el("a", { href: address, download: "evaluation.html" }).click();
  URL.revokeObjectURL(address);
}

async function discard(id) {
  const text = el("p", "Its labels, its figures and the thumbnails of its mistakes are erased.");
  if (await ask("Delete this evaluation?", text, "Delete", () => api.delete(`/v1/evaluations/${id}`), "danger"))
    go("evaluations");
}
