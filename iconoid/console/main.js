// Signs in, then shows the page that the address names.

import { api } from "./base/api.js";
import { el, fill } from "./base/dom.js";
import { collection, here, route, href } from "./base/router.js";
import { session, takeCode } from "./base/session.js";
import { buildPage } from "./pages/build.js";
import { buildsPage, jobsPage } from "./pages/builds.js";
import { collectionsPage } from "./pages/collections.js";
import { comparePage } from "./pages/compare.js";
import { evaluationPage, evaluationsPage } from "./pages/evaluations.js";
import { keysPage } from "./pages/keys.js";
import { landmarkPage } from "./pages/landmark/page.js";
import { landmarksPage } from "./pages/landmarks.js";
import { photosPage } from "./pages/photos.js";
import { reviewPage } from "./pages/review/page.js";
import { signIn } from "./pages/sign-in.js";
import { similarPage } from "./pages/similar.js";
import { startPage } from "./pages/start.js";
import { tryPage } from "./pages/try.js";
import { emptyState, failedState } from "./parts/layout.js";
import { shell } from "./parts/shell.js";
import { applyTheme } from "./parts/theme.js";
import { showError } from "./parts/toasts.js";

// A page takes {id, params, signal, state} and gives its nodes. The signal is aborted when the page is left.
const PAGES = {
  landmarks: { section: "landmarks", show: (at) => (at.id ? landmarkPage : landmarksPage)(at), needsBuild: true },
  map: { section: "landmarks", show: landmarksPage, needsBuild: true },
  try: { section: "try", show: tryPage, needsBuild: true },
  compare: { section: "compare", show: comparePage },
  review: { section: "review", show: reviewPage, needsBuild: true },
  photos: { section: "photos", show: photosPage },
  similar: { section: "photos", show: similarPage, needsBuild: true },
  builds: { section: "builds", show: (at) => (at.id ? buildPage : buildsPage)(at) },
  evaluations: { section: "builds", show: (at) => (at.id ? evaluationPage : evaluationsPage)(at) },
  jobs: { section: "builds", show: jobsPage },
  keys: { section: "keys", show: keysPage },
  collections: { section: "keys", show: collectionsPage },
};

async function show(frame, signal) {
  const at = here();
  const collections = (await api.get("/v1/collections", {}, signal)).items;
  const state = collections.find((each) => each.id === collection());
  let page = PAGES[at.page || "landmarks"];
  if (page?.needsBuild && !state?.published) page = { ...page, show: startPage };
  frame.update(collections, page?.section);
  if (state && page?.show) return page.show({ ...at, signal, state, collections });
  const home = el("a.button.primary", { href: href("", { collection: collections[0].id }) }, "Go to the landmarks");
  return emptyState("search", el("h1", state ? "There is no such page" : "There is no such collection"), null, home);
}

applyTheme();
addEventListener("unhandledrejection", (event) => {
  if (showError(event.reason)) event.preventDefault();
});
addEventListener("hashchange", () => location.hash.startsWith("#code=") && location.reload());
const code = takeCode();
if (code || !session()) await signIn(code);
const frame = shell();
fill(document.body, frame.nodes);
route(frame.main, (signal) => show(frame, signal), failedState);
