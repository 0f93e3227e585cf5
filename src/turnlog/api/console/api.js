// Calls the HTTP API. The key lives in this tab's session storage, and is only ever sent as a header.

const KEY = "turnlog-key";

export const key = {
  get: () => sessionStorage.getItem(KEY),
  set: (value) => sessionStorage.setItem(KEY, value),
  forget: () => sessionStorage.removeItem(KEY),
};

export class Refusal extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** A template tag that escapes each ID in a path. */
export function path(parts, ...ids) {
  // A browser resolves these, escaped or not, and the request would reach something else.
  const dots = ids.find((id) => id === "." || id === "..");
  if (dots) throw new Refusal(400, `A browser cannot put the ID “${dots}” in a URL. Use the Python client for it.`);
  return String.raw(parts, ...ids.map(encodeURIComponent));
}

export function present(fields) {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null && value !== ""));
}

export async function call(method, route, fields = {}, signal = undefined) {
  const url = new URL(`../api/v1${route}`, location.href);
  const request = { method, signal, cache: "no-store", headers: { authorization: `Bearer ${key.get()}` } };
  if (method === "GET" || method === "DELETE") {
    url.search = new URLSearchParams(present(fields));
  } else {
    request.body = JSON.stringify(present(fields));
    request.headers["content-type"] = "application/json";
  }
  const response = await fetch(url, request).catch((error) => {
    throw signal?.aborted ? error : new Refusal(0, "The server cannot be reached.");
  });
  if (response.ok) return response.status === 204 ? null : response.json();
  const problem = await response.json().catch(() => ({ detail: `The server answered ${response.status}.` }));
  const refusal = new Refusal(response.status, problem.detail);
  if (response.status === 401) dispatchEvent(new CustomEvent("unauthenticated", { detail: refusal }));
  throw refusal;
}

/** For `catch`, where something may be gone. */
export function unlessMissing(error) {
  if (error.status !== 404) throw error;
  return null;
}
