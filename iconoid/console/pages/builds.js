// The lists of builds and of jobs.

import { api } from "../base/api.js";
import { el } from "../base/dom.js";
import { collection, href, refresh } from "../base/router.js";
import { counted, dotted, moment, number } from "../base/words.js";
import { button, checkbox } from "../parts/controls.js";
import { ask } from "../parts/dialogs.js";
import { jobCard, statusBadge } from "../parts/jobs.js";
import { badge, emptyState, heading, paged, tabs } from "../parts/layout.js";
import { optionFields } from "../parts/options.js";
import { toast } from "../parts/toasts.js";

export const TABS = { builds: "Builds", evaluations: "Evaluations", jobs: "Jobs" };

export async function buildsPage({ signal, state }) {
  const [builds, jobs] = await Promise.all([
    paged("/v1/builds", {}, signal, el("ul.panel.rows"), row),
    api.get("/v1/jobs", { limit: 20 }, signal),
  ]);
  const shown = jobs.items.filter(
    (job, place) => job.kind === "build" && (!job.finished || (!place && job.status === "failed")),
  );
  const actions = [
    state.published && builds.items.length > 1 && button("Roll back", rollBack, { symbol: "undo" }),
    button("New build", askToBuild, { kind: "primary", symbol: "plus" }),
  ];
  return [
    heading("Builds", "The published build answers queries. Your edits apply to every build.", tabs(TABS, "builds")),
    el("div.row", actions.reverse()),
    shown.map((job) => jobCard(job, signal)),
    builds.items.length
      ? builds.nodes
      : emptyState("builds", "No builds yet", "A build finds the landmarks in the collection's photos."),
  ];
}

export async function jobsPage({ signal }) {
  const jobs = await paged("/v1/jobs", { limit: 20 }, signal, el("div.stack"), (job) => jobCard(job, signal));
  return [
    heading("Jobs", "Builds, imports and clean-ups. They go on if you close this page.", tabs(TABS, "jobs")),
    jobs.items.length ? jobs.nodes : emptyState("builds", "No jobs yet"),
  ];
}

export const summaryOf = ({ landmarks, named, photos, photos_in_landmarks }) =>
  dotted(
    counted(landmarks, "landmark"),
    `${number(named)} named`,
    `${number(photos_in_landmarks)} of ${counted(photos, "photo")} used`,
  );

export function badgeOf({ published, status, draft }) {
  if (published) return badge("Published", "good");
  return status === "succeeded" ? draft && badge("Draft", "accent") : statusBadge(status);
}

export async function publish(build) {
  await api.post(`/v1/builds/${build.id}/publish`);
  await refresh();
  toast("Published");
}

function row(build) {
  const facts = el(
    "div",
    el("div.row", el("strong", moment(build.created)), badgeOf(build)),
    el("small", dotted(build.summary && summaryOf(build.summary), build.id)),
  );
  const actions = [
    el("a.button", { href: href(`builds/${build.id}`) }, "Differences"),
    button("Publish", () => publish(build)),
  ];
  return el("li.spread", facts, build.summary && !build.published && el("div.row", actions));
}

async function rollBack() {
  const text = el("p", "The build that was published before answers again, at once. Edits and deletions stand.");
  if (!(await ask("Roll back?", text, "Roll back", () => api.post("/v1/builds/rollback")))) return;
  await refresh();
  toast("Rolled back");
}

async function askToBuild() {
  const options = optionFields((await api.get("/v1/builds/options")).items);
  const content = [
    el(
      "p.muted",
      "Only new photos are described and matched. Until it is published, the present build keeps answering.",
    ),
    checkbox("Keep it as a draft, to compare first", { name: "draft" }),
    el(
      "details",
      el("summary", "Options"),
      el("div.stack", options.nodes, checkbox("Save these as the collection's defaults", { name: "save" })),
    ),
  ];
  async function start({ draft, save }) {
    if (save) await api.patch(`/v1/collections/${collection()}`, { settings: { build_options: options.changed() } });
    return api.post("/v1/builds", { draft: Boolean(draft), options: options.values() });
  }
  if (await ask("New build", content, "Build", start)) await refresh();
}
