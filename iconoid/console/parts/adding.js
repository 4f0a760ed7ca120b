// Adds photos: from this device, or from Wikimedia Commons.

import { Problem, api } from "../base/api.js";
import { el, fill } from "../base/dom.js";
import { readPosition } from "../base/positions.js";
import { collection } from "../base/router.js";
import { counted, dotted, number } from "../base/words.js";
import { button, field } from "./controls.js";
import { ask } from "./dialogs.js";
import { dropZone, filePicker } from "./dropping.js";
import { jobCard, refusalList } from "./jobs.js";
import { toast } from "./toasts.js";

const AT_ONCE = 3;
const RECORDS = /\.(jsonl?|ndjson|csv|tsv)$/i; // manifests, and the sidecars of exports

/** `changed` is called whenever some have arrived. */
export function addingPhotos(changed, signal) {
  const reports = el("div.stack");
  async function take(files) {
    const record = files.find(({ name }) => RECORDS.test(name));
    if (record)
      throw new Problem(
        `nothing was added: ${record.name} may mark photos as private, and is not read here. ` +
          "Import the folder or the manifest with “iconoid import”, or choose the photos alone",
      );
    const report = el("div.panel.stack");
    reports.prepend(report);
    const summary = await upload(files, report);
    if (signal.aborted) toast(summary);
    else changed();
  }
  async function fromCommons() {
    const job = await askForPlace();
    if (job) reports.prepend(jobCard(job, signal, changed));
  }
  const zone = dropZone(
    take,
    "Drop photos, a folder or a zip here",
    "Tags are read from the photos. In a zip, sidecars and the names of folders are read too.",
    filePicker("Choose files", take, { multiple: true }, { kind: "primary" }),
    button("From Wikimedia Commons", fromCommons, { symbol: "place" }),
  );
  return el("div.stack", zone, reports);
}

/** It goes on if the user turns to another page, or to another collection. */
async function upload(files, report) {
  const params = { collection: collection() };
  const counts = { added: 0, updated: 0, unchanged: 0, deleted: 0 };
  const refusals = [];
  const bar = el("progress", { max: files.length, "aria-label": "Upload" });
  const line = el("p", `Sending ${counted(files.length, "file")}…`);
  const stay = (event) => event.preventDefault();
  const queue = files.values();
  let done = 0;

  async function sendOne(file) {
    if (!/\.zip$/i.test(file.name)) return counts[(await api.post("/v1/photos", file, params)).outcome]++;
    const summary = await api.post("/v1/photos/zip", file, { ...params, name: file.name.slice(-64) });
    for (const name in counts) counts[name] += summary[name];
    for (const refusal of summary.refusals) refusals.push(refusal);
  }
  async function work() {
    for (const file of queue) {
      await sendOne(file).catch((error) => refusals.push({ origin: file.name, reason: error.message }));
      bar.value = ++done;
      fill(line, `Sent ${number(done)} of ${counted(files.length, "file")}…`);
    }
  }

  fill(report, line, bar);
  addEventListener("beforeunload", stay);
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  removeEventListener("beforeunload", stay);
  const summary = dotted(
    `${counted(counts.added, "photo")} added`,
    counts.updated && `${number(counts.updated)} updated`,
    counts.unchanged && `${number(counts.unchanged)} here already`,
    counts.deleted && `${number(counts.deleted)} left out, having been deleted`,
  );
  fill(report, el("strong", { role: "status" }, summary), refusalList(refusals, refusals.length));
  return dotted(summary, refusals.length && `${number(refusals.length)} refused`);
}

function askForPlace() {
  const content = [
    field(
      "Place",
      el("input", { name: "place", required: true, autofocus: true }),
      "A position such as 51.7534, -1.2540, or a Commons category's name or URL.",
    ),
    el(
      "div.pair",
      field(
        "Kilometres around a position",
        el("input", { name: "radius", type: "number", value: 1, step: "any", required: true }),
      ),
      field("Photos at most", el("input", { name: "limit", type: "number", value: 1000, required: true })),
    ),
    field(
      "Your email address or website",
      el("input", { name: "contact" }),
      "Wikimedia asks for it. Leave it empty if the server has one set.",
    ),
  ];
  return ask("Photos from Wikimedia Commons", content, "Import", ({ place, radius, limit, contact }) => {
    const where = /\p{L}{2}/u.test(place) ? { category: place } : { near: readPosition(place), radius };
    return api.post("/v1/wikimedia/commons", { ...where, limit, contact: contact || null });
  });
}
