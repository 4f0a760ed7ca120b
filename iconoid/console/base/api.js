// Calls the public API, for the collection in the address.

import { collection } from "./router.js";
import { endSession, session } from "./session.js";

/** An error whose message is meant for the user. */
export class Problem extends Error {
  constructor(message, status) {
    super(message.replace(/^./, (letter) => letter.toUpperCase()));
    this.status = status;
  }
}

/** A Blob or a form is sent as it is, and any other body as JSON. `key` stands in for the session's. */
export async function send(method, path, { params, body, key, ...options } = {}) {
  const url = new URL(path, location.origin);
  if (!url.searchParams.has("collection") && !key) url.searchParams.set("collection", collection());
  for (const [name, value] of Object.entries(params ?? {})) if (value != null) url.searchParams.set(name, value);
  // Admins edit the default names, so those are the ones to show.
  const headers = { Authorization: `Bearer ${key ?? session()?.key}`, "Accept-Language": "*" };
  if (body && !(body instanceof Blob || body instanceof FormData))
    [body, headers["Content-Type"]] = [JSON.stringify(body), "application/json"];
  const reply = await fetch(url, { method, headers, body, ...options }).catch((error) => {
    throw error.name === "AbortError" ? error : new Problem("the server cannot be reached");
  });
  if (reply.ok) return reply;
  if (reply.status === 401 && !key) endSession();
  const problem = await reply.json().catch(() => ({})); // a proxy's error is not JSON
  throw new Problem(problem.detail ?? `the server answered ${reply.status}`, reply.status);
}

async function ask(...request) {
  const reply = await send(...request);
  return reply.status === 204 ? null : reply.json();
}

export const api = {
  get: (path, params, signal) => ask("GET", path, { params, signal }),
  post: (path, body, params) => ask("POST", path, { body, params }),
  patch: (path, body) => ask("PATCH", path, { body }),
  delete: (path) => ask("DELETE", path),
};

export const photoPath = (id) => `/v1/photos/${encodeURIComponent(id)}`;
