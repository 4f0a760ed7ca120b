import { api } from "../base/api.js";
import { el } from "../base/dom.js";
import { collection, refresh } from "../base/router.js";
import { session } from "../base/session.js";
import { dotted, moment, number } from "../base/words.js";
import { button, copyable, field, select } from "../parts/controls.js";
import { ask, dialog } from "../parts/dialogs.js";
import { badge, heading, tabs } from "../parts/layout.js";

export const TABS = { keys: "Keys", collections: "Collections" };
const SCOPES = {
  recognize: "Recognize: names landmarks, and can ship in an app",
  upload: "Upload: adds photos, and manages its own",
  admin: "Admin: does everything",
  metrics: "Metrics: reads /metrics",
};

export async function keysPage({ signal, collections }) {
  const keys = (await api.get("/v1/keys", {}, signal)).items.reverse();
  const rank = (key) => (key.revoked ? 2 : key.expires ? 1 : 0);
  return [
    heading("Keys", "Give each app a key of its own, with no more rights than it needs.", tabs(TABS, "keys")),
    el(
      "div.row",
      button("New key", () => create(collections), { kind: "primary", symbol: "plus", id: "new-key" }),
    ),
    el("ul.panel.rows", keys.sort((a, b) => rank(a) - rank(b)).map(row)),
  ];
}

function row(key) {
  const name = key.name ?? key.id;
  const badges = [
    badge(key.scope, "accent"),
    key.id === session().id && badge("This browser", "good"),
    key.revoked && badge("Revoked", "bad"),
  ];
  const facts = dotted(
    key.collection ? `Only ${key.collection}` : "All collections",
    key.expires ? `ends ${moment(key.expires)}` : `${number(key.rate_limit)} requests a minute`,
    `made ${moment(key.created)}`,
  );
  async function revoke() {
    const text = el("p", "Whatever uses it is refused from its next request. This cannot be undone.");
    if (await ask(`Revoke ${name}?`, text, "Revoke", () => api.delete(`/v1/keys/${key.id}`), "danger")) await refresh();
  }
  const action = !key.revoked && button("Revoke", revoke, { "aria-label": `Revoke ${name}` });
  return el("li.spread", el("div", el("div.row", el("strong", name), badges), el("small", facts)), action);
}

async function create(collections) {
  const choices = {
    ...Object.fromEntries(collections.map(({ id }) => [id, id])),
    ...(!session().collection && { "": "All collections" }),
  };
  const binding = select(choices, collection(), { name: "collection" });
  const onchange = ({ target }) => (binding.disabled = target.value === "metrics"); // metrics cover all collections
  const content = [
    field("Name", el("input", { name: "name", placeholder: "Android app", autofocus: true, autocomplete: "off" })),
    field("Scope", select(SCOPES, "recognize", { name: "scope", onchange })),
    field("Collection", binding),
    field("Requests a minute", el("input", { name: "rate_limit", type: "number", min: 1, placeholder: "Default" })),
  ];
  const made = await ask("New key", content, "Create", (fields) =>
    api.post("/v1/keys", Object.fromEntries(Object.entries(fields).filter(([, value]) => value))),
  );
  if (!made) return;
  const shown = dialog("Your new key", [
    el("p.muted", "Copy it now. It cannot be shown again."),
    copyable(made.key, "the key"),
  ]);
  shown.addEventListener("close", refresh);
}
