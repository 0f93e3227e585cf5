// Long-term memories: where each came from, what it replaced, and putting it right.

import { path } from "./api.js";
import { action, badge, card, check, debounce, empty, eraser, facts, field, fill, h, heading } from "./dom.js";
import { live, note, paged, prose, time } from "./dom.js";
import { readTurn, turn } from "./session.js";

export function memories(page) {
  return [
    heading("Memories", "Facts learned from turns, and memories written directly."),
    card(null, memoryList(page)),
  ];
}

export function memoryList(page, ownerId) {
  const query = h("input", { type: "search", placeholder: "By meaning or keyword" });
  const superseded = h("input", { type: "checkbox" });
  const list = live(() => {
    const filter = ownerId && { ownerId: { eq: ownerId } };
    const fields = { query: query.value.trim(), filter, includeSuperseded: superseded.checked };
    const load = (cursor) => page.call("POST", "/memories/search", { ...fields, cursor });
    const hint = fields.query
      ? "None matches the search."
      : "They are learned from what an owner says, or written directly.";
    return paged(
      load,
      (items) =>
        h(
          "ul.items",
          items.map((one) => item(page, one, !ownerId)),
        ),
      empty("No memories", hint),
    );
  });
  const search = h("div.grow", field("Search memories", query));
  return [h("div.controls", { oninput: debounce(list.reload) }, search, check("Include superseded", superseded)), list];
}

function item(page, memory, withOwner) {
  return h(
    memory.supersededAt ? "li.superseded" : "li",
    h("a.clamp", { href: page.href("memory", { id: memory.memoryId }), dir: "auto" }, memory.text),
    h(
      "div.about",
      badge(memory.memoryType),
      memory.supersededAt && badge("superseded", "warn"),
      withOwner && page.link("owner", memory.ownerId),
      time(memory.saidAt ?? memory.updatedAt),
      memory.memoryId === page.params.id && h("b.end", "this one"),
    ),
  );
}

export async function memory(page) {
  const route = path`/memories/${page.params.id}`;
  const found = await page.call("GET", route);
  const text = h("div.statement", prose(found.text));

  function edit() {
    const draft = h("textarea", { rows: 4, dir: "auto", "aria-label": "Text" }, found.text);
    const save = action("button.solid", "Save", async () => {
      if (!draft.value.trim()) throw new Error("A memory needs some text. To remove it, erase it.");
      await page.call("PATCH", route, { text: draft.value, expectedRevision: found.revision });
      page.reload();
    });
    fill(text, draft, h("div.actions", save, h("button", { onclick: page.reload }, "Cancel")));
    draft.focus();
  }
  async function erase() {
    const { errors } = await page.call("POST", "/memories/bulk-delete", { memoryIds: [found.memoryId] });
    if (errors?.length) throw new Error(errors[0].detail);
    page.go("owner", { id: found.ownerId });
  }
  const consequence = "It is erased, from the log too. The turns that it came from stay, and can still be recalled.";
  const changes = page.mayWrite && [
    h("button", { onclick: edit }, "Correct"),
    eraser("Erase memory", consequence, erase),
  ];
  const state = found.supersededAt
    ? [badge("superseded", "warn"), " ", time(found.supersededAt)]
    : badge("in force", "good");
  const details = facts({
    State: state,
    Type: found.memoryType,
    Said: found.saidAt && time(found.saidAt),
    Changed: time(found.updatedAt),
    Expires: found.expiresAt && time(found.expiresAt),
    Namespace: found.namespaceId ?? found.namespace,
    Topics: found.topics?.join(", ") || null,
    Attributes: found.attributes && prose(JSON.stringify(found.attributes), 300),
    ID: h("code", found.memoryId),
  });
  const origin = card(
    "Where it came from",
    live(() => sources(page, route)),
  );
  const succession = card(
    "History",
    live(() => history(page, route)),
  );
  return [
    heading("Memory", ["Of ", page.link("owner", found.ownerId)], changes),
    h("div.columns", h("div", card(null, text), origin, succession), h("div.side", card("Details", details))),
  ];
}

function sources(page, route) {
  function source({ sourceId, session: { sessionId } }) {
    async function cited(eventId) {
      const event = await readTurn(page, sessionId, eventId);
      const link = h("a", { href: page.href("turns", { id: sessionId, event: eventId }) }, "Show in session");
      return event ? turn(event, link) : note("This turn is no longer stored.");
    }
    async function load(cursor) {
      const { source: found } = await page.call("GET", route + path`/sources/${sourceId}/evidence`, {
        cursor,
        limit: 10,
      });
      const eventIds = new Set(found.sessionEvidence.flatMap((evidence) => evidence.eventIds));
      return { items: await Promise.all([...eventIds].map(cited)), nextCursor: found.evidenceNextCursor };
    }
    return h(
      "div.source",
      h("h3", "Session ", page.link("context", sessionId)),
      live(() => paged(load, (nodes) => nodes)),
    );
  }
  async function load(cursor) {
    const found = await page.call("GET", `${route}/sources`, { cursor, limit: 10 });
    return { ...found, items: found.items.map(source) };
  }
  return paged(load, (nodes) => nodes, note("It was written directly, not learned from turns."));
}

function history(page, route) {
  const alone = note("It has superseded nothing, and nothing has superseded it.");
  const show = (items) =>
    items.length > 1
      ? h(
          "ol.items.timeline",
          items.map((one) => item(page, one)),
        )
      : alone;
  return paged((cursor) => page.call("GET", `${route}/history`, { cursor }), show, alone);
}
