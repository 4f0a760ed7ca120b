// A landmark or a photo in a grid, and a photo at full size.

import { el } from "../base/dom.js";
import { href } from "../base/router.js";
import { counted, dotted, nameOf, place } from "../base/words.js";
import { dialog } from "./dialogs.js";
import { badge } from "./layout.js";
import { boxMark, creditLine, framed, picture, preview } from "./pictures.js";

export const badgesOf = (landmark) => [
  landmark.hidden && badge("Hidden"),
  landmark.held && badge("Held", "warn"),
  landmark.doubtful && badge("Doubtful name", "warn"),
  landmark.declared && badge("Declared", "accent"),
];

export const sizeOf = ({ photos, owners, iconoids }) =>
  dotted(
    counted(photos, "photo"),
    owners && counted(owners, "owner"),
    iconoids.length > 1 && counted(iconoids.length, "view"),
  );

export const landmarkLink = (landmark) => el("a", { href: href(`landmarks/${landmark.id}`) }, nameOf(landmark));

export function landmarkCard(landmark) {
  const link = el(
    "a",
    { href: href(`landmarks/${landmark.id}`) },
    el("div.cover", picture(landmark.cover?.thumbnail), el("div.row.corner", badgesOf(landmark))),
    el(landmark.name ? "strong" : "strong.unnamed", nameOf(landmark)),
    el("small", sizeOf(landmark)),
  );
  return el("li.card", link, landmark.cover && creditLine(landmark.cover));
}

export const titleOf = (photo) => photo.title ?? photo.id;

export const similarLink = (photo) => el("a.button", { href: href("similar", { photo: photo.id }) }, "Similar photos");

/** `actions` are for the photo's dialog, and `marks` lie on the tile. */
export function photoTile(photo, { actions, marks, large } = {}) {
  const opening = { type: "button", "aria-label": `Open ${titleOf(photo)}`, onclick: () => showPhoto(photo, actions) };
  return el(
    "li.tile",
    el("div.cover", el("button", opening, large ? preview(photo) : picture(photo.thumbnail)), marks),
    creditLine(photo),
  );
}

function showPhoto(photo, actions = () => null) {
  const facts = dotted(`${photo.width} × ${photo.height}`, photo.owner, photo.location && place(photo.location));
  const content = [
    framed(preview(photo, titleOf(photo)), photo, photo.box && boxMark(photo.box, photo)),
    photo.description && el("p", photo.description),
    el(
      "div.row",
      photo.tags.map((tag) => badge(tag)),
    ),
    el(
      "div.spread",
      el("div", el("p.muted", facts), creditLine(photo)),
      actions(() => node.close()),
    ),
  ];
  const node = dialog(titleOf(photo), content, "wide");
}
