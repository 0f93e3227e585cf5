// How the log, the folds and the background work are doing. All stores share them.

import { chart } from "./chart.js";
import { action, badge, card, empty, facts, h, heading, live, note, table, tile } from "./dom.js";
import { count, number, words } from "./format.js";

const REFRESH_MILLISECONDS = 3000;
const MOST_POINTS = 150;

export function overview(page) {
  const body = live(async () => {
    const [status, { samples }] = await Promise.all([page.call("GET", "/status"), page.call("GET", "/status/history")]);
    const work = {
      Job: ([kind]) => kind,
      "#Due": ([, { due }]) => number(due),
      "#Failed": ([, { failed }]) => number(failed),
    };
    const partitions = {
      Partition: ({ partition }) => partition,
      State: (partition) => [badge(...stateOf([partition])), partition.halted && note(partition.halted)],
      "#Folded": ({ folded }) => number(folded),
      "#Lag": ({ lag }) => number(lag),
    };
    return [
      h(
        "div.tiles",
        tile(`Log in ${status.log === "kafka" ? "Kafka" : "Postgres"}`, ...stateOf(status.partitions)),
        tile("Lag, in records", number(status.lag)),
        tile("Work due", number(status.due)),
        tile("Work failed", number(status.failed), status.failed ? "bad" : "plain"),
        tile("Dead letters", number(status.deadLetters), status.deadLetters ? "warn" : "plain"),
      ),
      progress(samples),
      h(
        "div.pair",
        h("div", card("Partitions", table(partitions, status.partitions)), card("Models", models(status.models))),
        card("Background work", table(work, Object.entries(status.work))),
      ),
    ];
  });
  const timer = setInterval(() => document.hidden || body.ariaBusy || body.reload(), REFRESH_MILLISECONDS);
  page.signal.addEventListener("abort", () => clearInterval(timer));
  body.classList.add("steady");
  return [heading("Overview", "The log and its workers, which all stores share."), body];
}

function stateOf(partitions) {
  if (partitions.some(({ halted }) => halted)) return ["Halted", "bad"];
  if (partitions.some(({ stalled }) => stalled)) return ["Stalled", "bad"];
  return partitions.some(({ lag }) => lag) ? ["Folding", "plain"] : ["Caught up", "good"];
}

function progress(samples) {
  if (samples.length < 2) return card("Throughput", note("The server has only just begun to take samples."));
  const stride = Math.ceil(samples.length / MOST_POINTS);
  const rates = [];
  const lags = [];
  for (let end = samples.length - 1; end >= stride; end -= stride) {
    const [from, to] = [samples[end - stride], samples[end]];
    const label = new Date(to.at).toLocaleTimeString();
    const rate = (records) => Math.max(records, 0) / (Math.max(new Date(to.at) - new Date(from.at), 1) / 1000);
    const folded = to.folded - from.folded;
    rates.unshift({ label, values: [rate(folded + to.lag - from.lag), rate(folded)] });
    lags.unshift({ label, values: [Math.max(...samples.slice(end - stride + 1, end + 1).map(({ lag }) => lag))] });
  }
  return h(
    "div.pair",
    chart("Throughput, in records a second", ["written", "folded"], rates),
    chart("Lag, in records", ["lag"], lags),
  );
}

function models({ embedding, llm }) {
  const spent = (usage) => Object.entries(usage).map(([name, total]) => h("div", `${number(total)} ${words(name)}`));
  const usage = Object.entries(llm?.usage ?? {}).map(([model, totals]) => [`Use of ${model}`, spent(totals)]);
  return facts({
    Embeddings: embedding
      ? [embedding.model, embedding.error && h("p.failure", embedding.error)]
      : "Off: recall is by keyword",
    "Language model": llm?.model ?? "None: summaries and facts are made locally",
    ...Object.fromEntries(usage),
  });
}

export function failures(page) {
  const outcome = h("span.note", { role: "status" });
  const work = {
    Job: (row) => row.kind,
    Cause: (row) => row.error,
    Key: (row) => h("code", row.key),
    "#Attempts": (row) => row.attempts,
  };
  const letters = { Partition: (row) => row.partition, Offset: (row) => row.offset, Cause: (row) => row.cause };
  async function retry() {
    const { retried } = await page.call("POST", "/failures/retry");
    outcome.textContent = `${count(retried, "job")} will run again.`;
    await body.reload();
  }
  const body = live(async () => {
    const found = await page.call("GET", "/failures");
    const again = h(
      "div.controls",
      action("button.solid", "Run again", retry),
      note("Left alone, each is tried again once an hour."),
    );
    return [
      card(
        "Failed work",
        found.work.length
          ? [again, table(work, found.work)]
          : empty("No failed work", "No job has used up its attempts."),
      ),
      card(
        "Dead letters",
        found.deadLetters.length
          ? table(letters, found.deadLetters)
          : empty("No dead letters", "Every record in the log could be read."),
      ),
    ];
  });
  return [
    heading(
      "Failures",
      "Work that keeps failing, and log records that were passed over. Neither shows chat text.",
      outcome,
    ),
    body,
  ];
}
