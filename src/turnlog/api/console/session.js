// A session's heading and its stored turns.

import { path, unlessMissing } from "./api.js";
import { badge, card, empty, eraser, h, heading, note, prose, time } from "./dom.js";
import { number } from "./format.js";

export const TURNS_READ = 1000;

export function readSession(page) {
  return page.call("GET", path`/sessions/${page.params.id}`, { includeSummarisedEvents: true, last: TURNS_READ });
}

/** Null if the turn is no longer stored. */
export async function readTurn(page, sessionId, eventId) {
  return (await page.call("GET", path`/sessions/${sessionId}/events/${eventId}`).catch(unlessMissing))?.event;
}

export function sessionHeading(page, { sessionId: id, ownerId }, current) {
  async function erase() {
    await page.call("DELETE", path`/sessions/${id}`, { forget: true });
    page.go("sessions");
  }
  const consequence = "Its turns, its summary and the facts learned from it are erased, from the log too.";
  const about = ownerId
    ? ["Session of ", page.link("owner", ownerId)]
    : "Session without an owner, and so without long-term memory";
  const tab = (screen, label) =>
    h("a", { href: page.href(screen, { id }), "aria-current": screen === current && "page" }, label);
  return [
    heading(id, about, page.mayWrite && eraser("Erase session", consequence, erase)),
    h("nav.tabs", tab("context", "Context"), tab("turns", "Stored turns")),
  ];
}

export function toolCalls(calls = []) {
  const written = (given) => (typeof given === "string" ? given : JSON.stringify(given));
  return calls.map((call) => h("div.call", prose(`${call.name}(${written(call.arguments ?? "{}")})`)));
}

export function turn(event, ...aside) {
  const role = event.role.toLowerCase();
  const text = event.content.map((part) => (typeof part.text === "string" ? part.text : `[${part.type ?? "part"}]`));
  return h(
    "article.part",
    { "data-kind": role },
    h(
      "header",
      h("b", role),
      event.actorId && h("span.id", event.actorId),
      time(event.createdAt),
      h("span.end", aside),
    ),
    h("div", prose(text.join("\n")), toolCalls(event.toolCalls)),
  );
}

export async function turns(page) {
  const session = await readSession(page);
  const { events, summary } = session;
  const cited = page.params.event;
  const isListed = events.some((event) => event.eventId === cited);
  const older = cited && !isListed && (await readTurn(page, session.sessionId, cited));
  const lastSummarized = events.findIndex((event) => event.eventId === summary?.summarizedUpToEventId);

  function listed(event, index) {
    const node = turn(event, index <= lastSummarized && badge("summarized"));
    if (event.eventId === cited) {
      node.classList.add("cited");
      requestAnimationFrame(() => node.scrollIntoView({ block: "center" }));
    }
    return node;
  }
  return [
    sessionHeading(page, session, "turns"),
    older && card("The turn that you followed", listed(older)),
    cited && !isListed && !older && note("The turn that you followed is no longer stored."),
    card(
      null,
      events.length === TURNS_READ &&
        note(`The last ${number(TURNS_READ)} turns. `, h("code", "turnlog export"), " gives all."),
      events.length ? events.map(listed) : empty("No turns", "They have been erased or replaced."),
    ),
  ];
}
