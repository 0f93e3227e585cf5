// Exactly what the model would get for a session, part by part.

import { path } from "./api.js";
import { badge, card, check, debounce, empty, facts, field, h, live, note, prose, select, time } from "./dom.js";
import { count, moment, number } from "./format.js";
import { readSession, sessionHeading, toolCalls } from "./session.js";

const FORMATS = [
  ["openai", "OpenAI"],
  ["anthropic", "Anthropic"],
  ["text", "Text"],
];
const KINDS = { briefing: "Briefing", summary: "Summary", memories: "Memories", turn: "Turns" };

export async function context(page) {
  const [session, views] = await Promise.all([readSession(page), page.call("GET", "/summary-views", { limit: 1000 })]);
  const query = h("input", { type: "search", placeholder: "The last user turn" });
  const recall = h("input", { type: "checkbox", checked: Boolean(session.ownerId), disabled: !session.ownerId });
  const size = h("input", { type: "number", min: 1, max: 500, placeholder: "50" });
  const budget = h("input", { type: "number", min: 10, placeholder: "No limit" });
  const view = select([["", "None"], ...views.items.map((item) => [item.viewId, item.name])], "");
  const format = select(FORMATS, "openai");
  const timeline = slider(session.events);

  const result = live(async () => {
    const request = {
      query: query.value,
      recall: recall.checked,
      window: size.value && Number(size.value),
      maxTokens: budget.value && Number(budget.value),
      summaryViewId: view.value,
      format: format.value,
      asOf: timeline.asOf(),
      explain: true,
    };
    return explained(page, await page.call("POST", path`/sessions/${session.sessionId}/context`, request), request);
  });
  const controls = h(
    "div.controls",
    h("div.grow", field("Query", query)),
    field("Window", size),
    field("Token budget", budget),
    views.items.length > 0 && field("Briefing", view),
    field("Format", format),
    check("Recall", recall),
  );
  const form = h("section.card", { oninput: debounce(result.reload, 120) }, controls, timeline.node);
  return [sessionHeading(page, session, "context"), form, result];
}

/** It has a stop for each time that turns were stored, and then one for now. */
function slider(events) {
  const stops = [...new Set(events.map((event) => event.systemTimestamp))];
  const input = h("input", {
    type: "range",
    min: 0,
    max: stops.length,
    value: stops.length,
    "aria-label": "Time",
    oninput: label,
  });
  const output = h("output");
  const asOf = () => stops[input.value];
  function label() {
    output.textContent = input.ariaValueText = asOf() ? moment(asOf()) : "Now";
  }
  label();
  return { asOf, node: h("div.slider", h("span", "As of"), input, output) };
}

function explained(page, reply, request) {
  const sent = JSON.stringify({ system: reply.system, messages: reply.messages, text: reply.text }, null, 2);
  const parts = card(
    "What the model gets",
    request.asOf && note("An earlier moment shows the turns stored by then that still exist, and nothing derived."),
    reply.parts.length ? reply.parts.map(part) : empty("Nothing", "The context is empty."),
    h("details", h("summary", "As it is sent"), h("div.code", prose(sent, 50_000))),
  );
  const recalled = request.recall && !request.asOf && card("Recalled", recallList(page, reply.memories));
  return h("div.columns", parts, h("div.side", card("Tokens", tokens(reply, request.maxTokens)), recalled));
}

function part({ kind, role, text, tokens, toolCalls: calls }) {
  const name = kind === "turn" ? role : kind;
  return h(
    "article.part",
    { "data-kind": name },
    h("header", h("b", name), h("span.end.tokens", count(tokens, "token"))),
    h("div", prose(text), toolCalls(calls ?? [])),
  );
}

function tokens(reply, budget) {
  const spent = (kind) => reply.parts.reduce((sum, one) => sum + (one.kind === kind ? one.tokens : 0), 0);
  const kinds = Object.keys(KINDS).filter(spent);
  const share = (kind) =>
    h("i", { "data-kind": kind, style: { width: `${(100 * spent(kind)) / (budget || reply.tokens)}%` } });
  const entry = (kind) => h("li", { "data-kind": kind }, KINDS[kind], h("span.end", number(spent(kind))));
  return [
    h("p.total", h("strong", number(reply.tokens)), budget ? ` of ${number(budget)}` : " in all"),
    h("div.meter", kinds.map(share)),
    h("ul.legend", kinds.map(entry)),
    facts({ "Turns shown": number(reply.shownTurns), "Turns omitted": number(reply.omittedTurns) }),
    reply.truncated && badge("The last interaction was cut short", "warn"),
  ];
}

function recallList(page, items) {
  function item({ kind, text, score, createdAt, memoryId, sessionId, eventIds }) {
    const href = memoryId
      ? page.href("memory", { id: memoryId })
      : page.href("turns", { id: sessionId, event: eventIds[0] });
    const about = h("div.about", badge(kind), time(createdAt), h("span.end", { title: "Score" }, score.toFixed(2)));
    return h("li", h("a.clamp", { href, dir: "auto" }, text), about);
  }
  return items.length ? h("ul.items", items.map(item)) : note("Nothing that bears on the query, or no room for it.");
}
