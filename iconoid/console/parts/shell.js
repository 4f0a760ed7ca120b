// What surrounds every page: the bar with the collection, and the navigation.

import { api } from "../base/api.js";
import { el, fill } from "../base/dom.js";
import { collection, go, href } from "../base/router.js";
import { endSession, session } from "../base/session.js";
import { button, iconButton } from "./controls.js";
import { icon } from "./icons.js";
import { switchTheme } from "./theme.js";
import { toasts } from "./toasts.js";

const SECTIONS = {
  landmarks: "Landmarks",
  try: "Try it",
  compare: "Compare",
  review: "Review",
  photos: "Photos",
  builds: "Builds",
  keys: "Access",
};

export const brand = () => el("span.brand", el("img", { src: "/console/icon.svg", alt: "" }), "Iconoid");

export function shell() {
  const main = el("main", { tabindex: -1 });
  const nav = el("nav.sections", { "aria-label": "Sections" });
  const chooser = el("select", { "aria-label": "Collection", onchange: () => go("", { collection: chooser.value }) });
  const signOut = () => api.delete(`/v1/keys/${session()?.id}`).finally(endSession);
  const bar = el(
    "header.bar",
    button("Skip to the page", () => main.focus(), { kind: "skip" }),
    brand(),
    chooser,
    iconButton("theme", "Switch between light and dark", switchTheme),
    iconButton("leave", "Sign out", signOut),
  );

  function update(collections, section) {
    const link = ([name, label]) =>
      el("a", { href: href(name), "aria-current": name === section && "page" }, icon(name), label);
    fill(nav, Object.entries(SECTIONS).map(link), el("a.manual", { href: "/docs" }, "API manual"));
    fill(
      chooser,
      collections.map(({ id }) => el("option", id)),
    ).value = collection();
  }

  // A file that misses its target would replace the console.
  for (const type of ["dragover", "drop"]) {
    addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  }
  return { nodes: [bar, nav, main, toasts], main, update };
}
