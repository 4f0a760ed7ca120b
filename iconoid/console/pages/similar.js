// The photos that are most like one of the collection's, or like a dropped picture.

import { api, photoPath } from "../base/api.js";
import { el, fill } from "../base/dom.js";
import { counted } from "../base/words.js";
import { photoTile, similarLink, titleOf } from "../parts/cards.js";
import { dropZone, filePicker } from "../parts/dropping.js";
import { backLink, badge, heading, showingLatest } from "../parts/layout.js";

const LIMIT = { limit: 60 };

export async function similarPage({ params: { photo }, signal }) {
  const result = el("div.stack");
  const show = showingLatest(result, "Searching", "That picture could not be searched for");
  const take = ([file]) => show(api.post("/v1/photos/similar", file, LIMIT).then(groups));
  if (photo) {
    const [own, found] = await Promise.all([
      api.get(photoPath(photo), {}, signal),
      api.get(`${photoPath(photo)}/similar`, LIMIT, signal),
    ]);
    fill(result, el("h2", `Like ${titleOf(own)}`), el("ul.tiles", photoTile(own)), groups(found));
  }
  const picker = filePicker("Choose a picture", take, { accept: "image/*,.heic" });
  const zone = dropZone(take, "Drop a picture to search by", "It is not stored.", picker);
  zone.classList.add("small");
  return [
    backLink("photos", "Photos"),
    heading("Similar photos", "Among all the photos of the published build, in a landmark or not."),
    zone,
    result,
  ];
}

function groups({ items }) {
  const group = (title, photos) => photos.length > 0 && [el("h2", title), el("ul.tiles", photos.map(tile))];
  const [matches, rest] = [true, false].map((met) => items.filter(({ evidence }) => met === (evidence !== "none")));
  return [group("Matches", matches) || el("p.muted", "No photo matches it."), group("Look alike", rest)];
}

function tile(photo) {
  const words = { exact: counted(photo.inliers ?? 0, "keypoint"), coarse: "Patches" }[photo.evidence];
  return photoTile(photo, { actions: () => similarLink(photo), marks: words && el("div.corner", badge(words)) });
}
