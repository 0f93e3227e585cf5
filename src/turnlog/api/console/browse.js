// Stores, owners and sessions.

import { call, path } from "./api.js";
import { badge, card, debounce, empty, eraser, field, h, heading, live, paged, select, table, time } from "./dom.js";
import { count, number } from "./format.js";
import { memoryList } from "./memories.js";

const PAGE = 50;
const ORDERS = [
  ["updatedAt", "Last active"],
  ["createdAt", "Newest"],
  ["sessionId", "ID"],
];

export async function stores(page) {
  const columns = {
    Store: ({ storeId }) => [
      h("a.id", { href: page.href("sessions", { store: storeId }) }, storeId),
      storeId === page.store && badge("current", "good"),
    ],
    "Sessions expire": ({ settings }) => settings.sessionTtl ?? "never",
    "Memories expire": ({ settings }) => settings.memoryTtl ?? "never",
    Changed: ({ updatedAt }) => (updatedAt ? time(updatedAt) : "–"),
  };
  const load = (cursor) => call("GET", "/stores", { cursor }, page.signal);
  const list = await paged(load, (items) => table(columns, items));
  return [heading("Stores", "No text passes from one store to another. Pick one to browse it."), card(null, list)];
}

export function owners(page) {
  const columns = {
    Owner: (row) => page.link("owner", row.ownerId),
    "#Sessions": (row) => number(row.sessions),
    "#Turns": (row) => number(row.turns),
    "#Memories": (row) => number(row.memories),
    "#Last active": (row) => time(row.updatedAt),
  };
  const prefix = h("input", { type: "search", placeholder: "Start of an ID", oninput: debounce(() => list.reload()) });
  const list = live(() => {
    const fields = { prefix: prefix.value, limit: PAGE };
    const hint = prefix.value ? "No owner's ID starts like that." : "A turn's ownerId, or its actorId, makes one.";
    const load = (cursor) => page.call("GET", "/owners", { ...fields, cursor });
    return paged(load, (items) => table(columns, items), empty("No owners", hint));
  });
  return [
    heading("Owners", "Each has sessions and long-term memories that no other owner's context can reach."),
    card(null, h("div.controls", field("Find an owner", prefix)), list),
  ];
}

export function owner(page) {
  const { id } = page.params;
  async function erase() {
    await page.call("DELETE", path`/owners/${id}`);
    page.go("owners");
  }
  const consequence = "All of this owner's sessions, memories and briefings are erased, from the log too.";
  return [
    heading(id, "Owner", page.mayWrite && eraser("Erase owner", consequence, erase)),
    card("Sessions", sessionList(page, id)),
    card("Memories", memoryList(page, id)),
  ];
}

export function sessions(page) {
  const id = h("input", { required: true, placeholder: "Session ID", "aria-label": "Session ID" });
  function onsubmit(event) {
    event.preventDefault();
    page.go("context", { id: id.value });
  }
  const open = h("form.actions", { onsubmit }, id, h("button", "Open"));
  return [heading("Sessions", "Open one to see what the model would get.", open), card(null, sessionList(page))];
}

function sessionList(page, ownerId) {
  const columns = {
    Session: (row) => page.link("context", row.sessionId),
    ...(!ownerId && { Owner: (row) => (row.ownerId ? page.link("owner", row.ownerId) : "–") }),
    "#Turns": (row) => number(row.turns),
    "#Started": (row) => time(row.createdAt),
    "#Last active": (row) => time(row.updatedAt),
  };
  const total = h("span.note");
  const order = select(ORDERS, "updatedAt", { onchange: () => list.reload() });
  const list = live(() => {
    const fields = { ownerId, includeAll: !ownerId, sortBy: order.value, limit: PAGE };
    async function load(cursor) {
      const found = await page.call("GET", "/sessions", { ...fields, cursor });
      total.textContent = count(found.total, "session");
      return found;
    }
    const nothing = empty("No sessions", "Append a turn, or bring history in with ", h("code", "turnlog import"), ".");
    return paged(load, (items) => table(columns, items), nothing);
  });
  return [h("div.controls", field("Sort by", order), total), list];
}
