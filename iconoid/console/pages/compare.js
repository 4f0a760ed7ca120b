// Finds the object that most of some photos share.

import { api } from "../base/api.js";
import { el } from "../base/dom.js";
import { capital } from "../base/words.js";
import { select } from "../parts/controls.js";
import { dropZone, filePicker, takingDrops } from "../parts/dropping.js";
import { heading, showingLatest } from "../parts/layout.js";
import { boxMark, framed, localPicture } from "../parts/pictures.js";

const METHODS = { matches: "By matches (best)", regions: "By growing regions" };

export function comparePage() {
  const result = el("div.stack");
  const show = showingLatest(result, "Comparing", "The photos could not be compared");
  let files;
  function take(chosen) {
    files = chosen;
    zone.classList.add("small");
    return show(compare(files, method.value));
  }
  const method = select(METHODS, "matches", { "aria-label": "Method", onchange: () => files && take(files) });
  const zone = dropZone(
    take,
    "Drop 2 to 100 photos, or a folder",
    "They are not stored.",
    filePicker("Choose photos", take, { accept: "image/*,.heic", multiple: true }, { kind: "primary" }),
  );
  zone.classList.add("large");
  const about = "See which photos show the same object, and where.";
  return [heading("Compare", about, method), zone, takingDrops(result, take)];
}

async function compare(files, method) {
  const form = new FormData();
  for (const file of files) form.append("images", file);
  const [{ items }, pictures] = await Promise.all([api.post("/v1/common-landmark", form, { method }), reduced(files)]);
  const cards = items.map((item, place) => card(item, files[place].name, pictures[place]));
  const [shown, rest] = [true, false].map((shows) => cards.filter((_, place) => items[place].shows === shows));
  const verdict = shown.length
    ? `${shown.length} of ${items.length} photos show one object`
    : "These photos have no object in common";
  return [
    el("div", { role: "status" }, el("h2", verdict)),
    shown.length > 0 && [el("div.cards", shown), rest.length > 0 && el("h2", "The others")],
    el("div.cards", rest),
  ];
}

/** One at a time, since a large photo takes hundreds of megabytes until it is reduced. */
async function reduced(files) {
  const pictures = [];
  for (const file of files) pictures.push(await localPicture(file, "", 600));
  return pictures;
}

function card({ shows, score, boxes, error }, name, picture) {
  const marks = picture ? boxes.map((box) => boxMark(box, picture.size)) : [];
  const note = error ? capital(error) : shows && `Score ${score.toFixed(2)}`;
  return el(
    "figure.card",
    picture ? framed(picture.image, picture.size, marks) : el("div.cover", el("div.empty", "No preview")),
    el("figcaption", el("strong", name), el("small", note)),
  );
}
