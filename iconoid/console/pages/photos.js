import { api, photoPath } from "../base/api.js";
import { el, fill } from "../base/dom.js";
import { href } from "../base/router.js";
import { addingPhotos } from "../parts/adding.js";
import { photoTile, similarLink, titleOf } from "../parts/cards.js";
import { button } from "../parts/controls.js";
import { ask } from "../parts/dialogs.js";
import { badge, heading, paged } from "../parts/layout.js";

export async function photosPage({ signal }) {
  const list = el("div");
  async function load() {
    fill(list, (await paged("/v1/photos", {}, signal, el("ul.tiles"), tile)).nodes);
  }
  await load();
  const links = [
    el("a.button", { href: href("similar") }, "Search by a picture"),
    el("a.button", { href: href("builds") }, "Go to builds"),
  ];
  return [heading("Photos", "New ones count from the next build on.", links), addingPhotos(load, signal), list];
}

function tile(photo) {
  async function remove(close) {
    const warning = el("p", "It leaves every landmark at once, and its file is erased. This cannot be undone.");
    if (!(await ask(`Delete ${titleOf(photo)}?`, warning, "Delete", () => api.delete(photoPath(photo.id)), "danger")))
      return;
    close();
    node.remove();
  }
  const node = photoTile(photo, {
    actions: (close) =>
      el("div.row", similarLink(photo), button("Delete", () => remove(close), { symbol: "remove" })),
    marks: photo.private && el("div.corner", badge("Private")),
  });
  return node;
}
