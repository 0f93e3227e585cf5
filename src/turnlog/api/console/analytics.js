// A store's turns over time.

import { chart } from "./chart.js";
import { card, empty, h, heading, live, select, table, tile } from "./dom.js";
import { duration, number } from "./format.js";

const HOUR = 3_600_000;
const MOST_PERIODS = 600;
const RANGES = {
  hour: {
    label: "Last 48 hours",
    periods: 48,
    length: HOUR,
    style: { month: "short", day: "numeric", hour: "numeric" },
  },
  day: { label: "Last 30 days", periods: 30, length: 24 * HOUR, style: { month: "short", day: "numeric" } },
  week: { label: "Last 52 weeks", periods: 52, length: 168 * HOUR, style: { dateStyle: "medium" } },
  month: { label: "All time", style: { year: "numeric", month: "short" } },
};
// Weeks start on Mondays, and this was one.
const EPOCH = Date.UTC(1970, 0, 5);

export function analytics(page) {
  const options = Object.entries(RANGES).map(([by, { label }]) => [by, label]);
  const range = select(options, "day", { "aria-label": "Period", onchange: () => body.reload() });
  const body = live(async () => {
    const by = range.value;
    const recent = by === "month" ? null : recentStarts(RANGES[by]);
    const stats = await page.call("GET", "/stats", { by, since: recent && new Date(recent[0]).toISOString() });
    if (!stats.periods.length)
      return card(null, empty("No turns in this period", "Imported turns count at the time they were said."));
    return figures(stats, recent ?? monthStarts(stats.periods));
  });
  return [
    heading("Analytics", "The turns that this store holds, by when they were said. Periods are in UTC.", range),
    body,
  ];
}

function recentStarts({ periods, length }) {
  const last = Date.now() - ((Date.now() - EPOCH) % length);
  return Array.from({ length: periods }, (_, index) => last - (periods - 1 - index) * length);
}

function monthStarts(periods) {
  const starts = [];
  const month = new Date(periods.at(-1).start);
  while (month >= new Date(periods[0].start) && starts.length < MOST_PERIODS) {
    starts.unshift(month.getTime());
    month.setUTCMonth(month.getUTCMonth() - 1);
  }
  return starts;
}

function figures({ by, total, periods, sessionTurns, sessionSeconds, replySeconds }, starts) {
  const found = new Map(periods.map((period) => [Date.parse(period.start), period]));
  const dates = new Intl.DateTimeFormat(undefined, { ...RANGES[by].style, timeZone: "UTC" });
  function bars(title, series, format) {
    const values = (start) => Object.values(series).map((of) => (found.has(start) ? of(found.get(start)) : 0));
    const points = starts.map((start) => ({ label: dates.format(start), values: values(start) }));
    return chart(title, Object.keys(series), points, { bars: true, format });
  }
  const roles = {
    user: (period) => period.userTurns,
    assistant: (period) => period.assistantTurns,
    other: (period) => period.turns - period.userTurns - period.assistantTurns,
  };
  const spreads = [
    ["Turns in a session", sessionTurns, number],
    ["Length of a session", sessionSeconds, duration],
    ["Time to reply", replySeconds, duration],
  ];
  const figure =
    (name) =>
    ([, spread, format]) =>
      format(spread[name]);
  const columns = {
    "": ([name]) => name,
    "#Median": figure("median"),
    "#Mean": figure("mean"),
    "#95th percentile": figure("p95"),
    "#Most": figure("max"),
  };
  return [
    h(
      "div.tiles",
      tile("Turns", number(total.turns)),
      tile("Tokens, estimated", number(total.tokens)),
      tile("Sessions", number(total.sessions)),
      tile("Owners", number(total.owners)),
    ),
    h("div.pair", bars("Turns", roles), bars("Tokens", { tokens: (period) => period.tokens })),
    h(
      "div.pair",
      bars("Active sessions", { sessions: (period) => period.sessions }),
      bars("Active owners", { owners: (period) => period.owners }),
    ),
    h(
      "div.pair",
      bars("Time to reply", { median: (period) => period.medianReplySeconds ?? null }, duration),
      card(
        "Spread",
        table(
          columns,
          spreads.filter(([, spread]) => spread),
        ),
      ),
    ),
  ];
}
