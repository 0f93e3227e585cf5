"""Prometheus metrics. Every label's values come from the code or the configuration, never from a request."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from prometheus_client import ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from turnlog.errors import Unavailable
from turnlog.resources import Resources
from turnlog.service.monitor import Monitor
from turnlog.service.turnlog import Turnlog
from turnlog.wire.status import Status

_BOUNDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0)
_PROCESS = ProcessCollector(registry=None)


class Requests:
    """Counts in plain lists: one loop serves every request, so the library's locks would only cost time."""

    def __init__(self, resources: Resources) -> None:
        # By operation and status: a count for each bucket, the last without bound, and then the sum of seconds.
        self._series: dict[tuple[str, int], list[float]] = defaultdict(lambda: [0] * (len(_BOUNDS) + 2))

    def record(self, operation: str, status: int, seconds: float) -> None:
        series = self._series[operation, status]
        series[bisect_left(_BOUNDS, seconds)] += 1
        series[-1] += seconds

    def metrics(self) -> Iterator[Metric]:
        requests = CounterMetricFamily("turnlog_requests", "Requests answered.", labels=["operation", "status"])
        totals: dict[str, Counter[int]] = defaultdict(Counter)
        for (operation, status), series in sorted(self._series.items()):
            requests.add_metric([operation, str(status)], sum(series[:-1]))
            totals[operation].update(dict(enumerate(series)))
        latency = HistogramMetricFamily("turnlog_request_seconds", "Time to the reply's start.", labels=["operation"])
        for operation, total in totals.items():
            *counts, seconds = total.values()
            buckets = zip([*map(str, _BOUNDS), "+Inf"], accumulate(counts), strict=True)
            latency.add_metric([operation], list(buckets), seconds)
        yield from (requests, latency)


class _Collected(Collector):
    def __init__(self, metrics: list[Metric]) -> None:
        self._metrics = metrics

    def collect(self) -> Iterable[Metric]:
        return self._metrics


async def scrape(turnlog: Turnlog) -> bytes:
    """In an outage, the process's own metrics are still given."""
    try:
        deployment = list(_deployment(await turnlog.status()))
    except Unavailable:
        deployment = []
    pipeline = turnlog.pipeline
    own = [
        GaugeMetricFamily("turnlog_ready", "1 while /health answers 200.", pipeline.part(Monitor).fault() is None),
        GaugeMetricFamily("turnlog_status_up", "1 if this scrape reached Postgres and the log.", bool(deployment)),
        GaugeMetricFamily("turnlog_partitions_held", "Partitions folded here.", len(pipeline.watermark.folded_here)),
        *pipeline.part(Requests).metrics(),
        *_PROCESS.collect(),
    ]
    return generate_latest(_Collected(own + deployment))


def _deployment(status: Status) -> Iterator[Metric]:
    gauge, counter = GaugeMetricFamily, CounterMetricFamily
    labelled: dict[str, dict[str, Any]] = {
        "partition": {str(p.partition): p for p in status.partitions},
        "kind": status.work,
    }
    for kind, name, label, field, meaning in (
        (gauge, "lag_records", "partition", "lag", "Log records that are not folded yet."),
        (counter, "folded_records", "partition", "folded", "Log records folded."),
        (gauge, "partition_stalled", "partition", "stalled", "1 if the partition lags and does not move."),
        (gauge, "partition_halted", "partition", "is_halted", "1 if the partition met an event that it cannot read."),
        (gauge, "work_due", "kind", "due", "Background work that waits or runs."),
        (gauge, "work_failed", "kind", "failed", "Background work that has failed."),
    ):
        family = kind(f"turnlog_{name}", meaning, labels=[label])
        for value, source in labelled[label].items():
            family.add_metric([value], getattr(source, field))
        yield family
    yield gauge("turnlog_dead_letters", "Malformed log records that were passed over.", status.dead_letters)

    calls = CounterMetricFamily("turnlog_model_calls", "Calls to a language model.", labels=["model"])
    tokens = CounterMetricFamily("turnlog_model_tokens", "Tokens that a model reported.", labels=["model", "kind"])
    for model, usage in status.models.get("llm", {}).get("usage", {}).items():
        calls.add_metric([model], usage["calls"])
        tokens.add_metric([model, "prompt"], usage["promptTokens"])
        tokens.add_metric([model, "completion"], usage["completionTokens"])
    yield from (calls, tokens)
