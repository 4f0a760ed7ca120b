// What pages are put together from.

import { Problem, api } from "../base/api.js";
import { el, fill, whenNear } from "../base/dom.js";
import { href, refresh } from "../base/router.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";

export const heading = (title, subtitle, ...actions) =>
  el("div.heading", el("div", el("h1", title), subtitle && el("p.muted", subtitle)), el("div.row", actions));

export const backLink = (path, label) => el("a.back", { href: href(path) }, icon("back"), label);

/** `labels` is by path. */
export function tabs(labels, current, params) {
  const tab = ([path, label]) =>
    el("a", { href: href(path, params), "aria-current": path === current && "page" }, label);
  return el("nav.tabs", { "aria-label": "Views" }, Object.entries(labels).map(tab));
}

export const badge = (text, tone = "neutral") => el(`span.badge.${tone}`, text);

export const panel = (title, ...content) => el("section.panel.stack", el("h2", title), content);

export const emptyState = (symbol, title, text, ...actions) =>
  el(
    "div.empty",
    icon(symbol),
    title.tagName ? title : el("h2", title),
    text && el("p.muted", text),
    el("div.row", actions),
  );

export function failedState(error) {
  if (!(error instanceof Problem)) reportError(error);
  const title = error.status === 404 ? "Not found" : "This page could not be loaded";
  return emptyState("warning", el("h1", title), error.message, button("Try again", refresh));
}

/** Gives a function that shows in `into` the nodes that some work resolves to, unless later work has begun. */
export function showingLatest(into, doing, failure) {
  let latest;
  return async (work) => {
    latest = work;
    fill(into, el("progress", { "aria-label": doing }));
    const nodes = await work.catch((error) => {
      if (!(error instanceof Problem)) throw error;
      return el("div", { role: "alert" }, emptyState("warning", failure, error.message));
    });
    if (latest === work) fill(into, nodes);
  };
}

/** Resolves with the first page of a list in `into`. Later ones are added as the user nears the end. */
export async function paged(path, params, signal, into, show) {
  let cursor;
  const more = button("Show more", load);
  async function load() {
    const page = await api.get(path, { limit: 60, ...params, cursor }, signal);
    into.append(...page.items.map(show).filter(Boolean));
    more.hidden = !(cursor = page.next);
    if (cursor) whenNear(more, () => setTimeout(() => more.click()));
    return page;
  }
  const first = await load();
  return { ...first, nodes: [into, el("div.more", more)] };
}
