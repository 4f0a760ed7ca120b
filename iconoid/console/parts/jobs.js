// A job, with its progress as it happens.

import { api } from "../base/api.js";
import { el, fill } from "../base/dom.js";
import { href, refresh } from "../base/router.js";
import { capital, counted, dotted, duration, moment, number } from "../base/words.js";
import { button } from "./controls.js";
import { badge } from "./layout.js";

const POLL_MS = 700;
const REFUSALS_SHOWN = 500;
const KINDS = {
  build: "Build",
  features: "Features of declared photos",
  cleanup: "Clean-up",
  annotation: "Batch annotation",
  commons: "Import from Wikimedia Commons",
  wikidata: "Linking to Wikidata",
  evaluation: "Evaluation",
};
const BUILD_STEPS = {
  "Describe photos": ["features", "duplicates", "words"],
  "Match them": ["matching", "linking", "zooming", "confirming", "overlays"],
  "Find landmarks": ["iconoids", "landmarks", "names"],
  "Find details": ["hierarchy", "details", "references"],
  Index: ["gallery", "compaction", "index"],
};
const TONES = { queued: "neutral", running: "accent", succeeded: "good", failed: "bad", cancelled: "neutral" };

export const statusBadge = (status) => badge(capital(status), TONES[status]);

/** `ended` is called if the job ends while it is shown. */
export function jobCard(job, signal, ended = refresh) {
  const [title, body] = [el("div"), el("div.stack")];
  const cancel = button("Cancel", () => api.post(`/v1/jobs/${job.id}/cancel`));
  const retry = button("Retry", () => api.post(`/v1/jobs/${job.id}/retry`).then(refresh));
  const results = el("a.button", { href: href(`evaluations/${job.id}`) }, "Results");

  function draw() {
    const { refusals = [], refused, builds, ...report } = job.report;
    const counts = Object.entries(report).map(
      ([name, count]) => count && `${number(count)} ${name.replaceAll("_", " ")}`,
    );
    const took = job.finished && `took ${duration(job.created, job.finished)}`;
    fill(
      title,
      el("div.row", el("strong", KINDS[job.kind] ?? job.kind), statusBadge(job.status)),
      el("small", dotted(moment(job.created), took, ...counts)),
    );
    fill(
      body,
      !job.finished && progressOf(job),
      job.error && el("p.problem", job.error),
      refused ? refusalList(refusals, refused) : null,
    );
    cancel.hidden = Boolean(job.finished) || job.kind === "cleanup";
    results.hidden = job.kind !== "evaluation" || job.status !== "succeeded";
    retry.hidden = !["failed", "cancelled"].includes(job.status);
  }
  async function follow() {
    while (!job.finished) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      // A job outlives a restart of the server, and so does this.
      job = await api.get(`/v1/jobs/${job.id}`, {}, signal).catch(() => job);
      if (signal.aborted) return;
      draw();
    }
    ended(job);
  }

  draw();
  if (!job.finished) follow();
  return el("div.panel.stack.job", el("div.spread", title, el("div.row", cancel, retry, results)), body);
}

function progressOf({ kind, stage, status, progress: { done, total } }) {
  const current = Object.values(BUILD_STEPS).findIndex((stages) => stages.includes(stage));
  const step = (label, place) =>
    el(place < current ? "li.done" : "li", { "aria-current": place === current && "step" }, label);
  return [
    kind === "build" && el("ol.stages", Object.keys(BUILD_STEPS).map(step)),
    el("progress", { "aria-label": "Progress of the stage", max: total || null, value: total ? done : null }),
    el(
      "small",
      status === "queued"
        ? "Waiting for its turn"
        : dotted(capital(stage), total && `${number(done)} of ${number(total)}`),
    ),
  ];
}

export function refusalList(refusals, count) {
  if (!count) return null;
  const shown = refusals.slice(0, REFUSALS_SHOWN);
  const title = `${counted(count, "file")} refused`;
  if (!shown.length) return el("small", title);
  const rows = shown.map(({ origin, reason }) => el("li", el("code", origin), " ", el("span.muted", reason)));
  const rest = count > shown.length && el("li.muted", `and ${number(count - shown.length)} more`);
  return el("details.refusals", { open: count <= 5 }, el("summary", title), el("ul", rows, rest));
}
