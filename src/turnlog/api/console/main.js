// The sign-in form, the frame, and which screen the address asks for.

import { analytics } from "./analytics.js";
import { Refusal, call, key, path, present } from "./api.js";
import { owner, owners, sessions, stores } from "./browse.js";
import { context } from "./context.js";
import { badge, empty, failure, field, fill, h, live } from "./dom.js";
import { memories, memory } from "./memories.js";
import { failures, overview } from "./pipeline.js";
import { turns } from "./session.js";

// Each screen, and the menu entry that it belongs under.
const SCREENS = new Map([
  ["overview", [overview, "overview"]],
  ["owners", [owners, "owners"]],
  ["owner", [owner, "owners"]],
  ["sessions", [sessions, "sessions"]],
  ["context", [context, "sessions"]],
  ["turns", [turns, "sessions"]],
  ["memories", [memories, "memories"]],
  ["memory", [memory, "memories"]],
  ["analytics", [analytics, "analytics"]],
  ["failures", [failures, "failures"]],
  ["stores", [stores, "stores"]],
]);
const MENU = ["overview", "owners", "sessions", "memories", "analytics"];
const ADMIN_MENU = [...MENU, "failures", "stores"];
const ACCESS = { admin: "Admin key", write: "Read-write key", read: "Read-only key" };

let scope = null;
let leaving = new AbortController();

const brand = () => h("div.brand", h("img", { src: "icon.svg", alt: "" }), "Turnlog");
const titled = (name) => name[0].toUpperCase() + name.slice(1);

function signOut(error) {
  leaving.abort();
  key.forget();
  scope = null;
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  function onsubmit(event) {
    event.preventDefault();
    if (/[^ -~]/.test(input.value)) return signOut(new Refusal(401, "A key has only printable ASCII characters."));
    key.set(input.value.trim());
    signIn();
  }
  const hint = h(
    "p.note",
    h("code", "turnlog serve"),
    " prints where it keeps the admin key. A store's key works too.",
  );
  const submit = h("button.solid", "Open the console");
  document.title = "Turnlog";
  fill(
    document.body,
    h("form.card.sign-in", { onsubmit }, brand(), field("API key", input), error && failure(error), submit, hint),
  );
  input.focus();
}

async function signIn() {
  try {
    scope = await call("GET", "/key");
    show();
  } catch (error) {
    signOut(error);
  }
}

/** What a screen gets: the address's fields, the key's rights, and calls that end when the screen is left. */
function pageOf(params, signal) {
  const store = params.store ?? scope.storeId ?? "default";
  const href = (screen, fields = {}) => `#/${screen}?${new URLSearchParams(present({ store, ...fields }))}`;
  return {
    params,
    signal,
    store,
    href,
    isAdmin: scope.access === "admin",
    mayWrite: scope.access !== "read",
    link: (screen, id, fields = {}) => h("a.id", { href: href(screen, { id, ...fields }) }, id),
    go: (screen, fields) => location.assign(href(screen, fields)),
    call: async (method, route, fields) => call(method, path`/stores/${store}` + route, fields, signal),
    reload: show,
  };
}

function show() {
  if (!scope) return;
  leaving.abort();
  leaving = new AbortController();
  const [name, query] = location.hash.slice(2).split("?");
  const page = pageOf(Object.fromEntries(new URLSearchParams(query)), leaving.signal);
  const [screen, section] = SCREENS.get(name || "overview") ?? [() => empty("No such page", "Pick one from the menu.")];
  const entry = (to) => h("a", { href: page.href(to), "aria-current": to === section && "page" }, titled(to));
  const side = h(
    "aside",
    brand(),
    h(
      page.isAdmin ? "a.store" : "div.store",
      { href: page.isAdmin && page.href("stores") },
      h("span", "Store"),
      h("b", page.store),
    ),
    h("nav", (page.isAdmin ? ADMIN_MENU : MENU).map(entry)),
    h("footer", badge(ACCESS[scope.access]), h("button.link", { onclick: () => signOut() }, "Sign out")),
  );
  document.title = section ? `${titled(section)} · Turnlog` : "Turnlog";
  fill(
    document.body,
    h(
      "div.frame",
      side,
      h(
        "main",
        live(() => screen(page)),
      ),
    ),
  );
  scrollTo(0, 0);
}

addEventListener("hashchange", show);
addEventListener("unauthenticated", (event) => scope && signOut(event.detail));
if (key.get()) signIn();
else signOut();
