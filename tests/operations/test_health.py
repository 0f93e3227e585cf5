import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.deployment import API_KEY, eventually, idle
from turnlog.processors.follower import Follower
from turnlog.projections.progress.checkpoints import Checkpoint
from turnlog.service import monitor
from turnlog.service.supervision import alongside

on_postgres = pytest.mark.parametrize("log_kind", ["postgres"])


async def answers(http, url, status):
    async def check():
        reply = await http.get(url)
        return reply.status_code == status and reply.json()

    return await eventually(check)


async def scrape(http, url, **options):
    text = (await http.get(f"{url}/metrics", **options)).raise_for_status().text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    return {(sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value for sample in samples}


async def test_readiness_follows_progress(deployment):
    api = await deployment.start(worker=False, stall_seconds=0.3, partitions=1)
    http, health = await deployment.serve(api), f"{deployment.url}/health"
    assert await answers(http, health, 200) == {"status": "healthy"}
    assert (await api.status()).idle

    await api.append_turn("s", "user", "nobody folds this", ack="log")
    assert "Partitions [0] have stalled" in (await answers(http, health, 503))["detail"]
    assert (await http.get(f"{health}/live")).status_code == 200
    assert (await http.get("/health")).json()["features"]["sessionMemory"] == {"status": "degraded"}
    metrics = await scrape(http, deployment.url)
    assert (metrics["turnlog_ready",], metrics["turnlog_partition_stalled", "0"]) == (0, 1)
    assert metrics["turnlog_lag_records", "0"] == (await api.status()).lag > 0

    async with alongside(Follower(api.pipeline).run()):
        await answers(http, health, 200)
    samples = (await api.progress()).samples
    assert samples[-1].lag == 0 < max(sample.lag for sample in samples) == samples[-1].folded


@on_postgres
async def test_lag_that_moves_is_no_stall(deployment, monkeypatch):
    watcher = monitor.Monitor((await deployment.start(worker=False, stall_seconds=30)).pipeline)
    clock = type("Clock", (), {})()
    monkeypatch.setattr(monitor, "time", clock)

    def stalled(seconds, folded, end):
        clock.monotonic = lambda: seconds
        return watcher.observe({0: Checkpoint(folded)}, {0: end})[0].stalled

    assert not stalled(0, 5, 5)
    assert not stalled(1000, 5, 9)  # long idle, and a write just now
    assert not stalled(1029, 5, 90)
    assert not stalled(1031, 6, 900)
    assert not stalled(1060, 6, 900)
    assert stalled(1061, 6, 900)
    assert not stalled(1062, 900, 900)


@on_postgres
async def test_a_halted_partition_and_an_outage_fail_readiness(deployment):
    http = await deployment.serve(await deployment.start(worker=False, stall_seconds=5))
    health = f"{deployment.url}/health"
    await deployment.sql(f"UPDATE {deployment.name}.checkpoints SET halted = 'unknown type' WHERE partition = 1")
    assert "Partitions [1] have halted" in (await answers(http, health, 503))["detail"]
    assert (await scrape(http, deployment.url))["turnlog_partition_halted", "1"] == 1
    await deployment.sql(f"UPDATE {deployment.name}.checkpoints SET halted = NULL")
    await answers(http, health, 200)

    await deployment.sql(f"ALTER TABLE {deployment.name}.checkpoints RENAME TO away")
    assert (await answers(http, health, 503))["detail"].startswith("A table is missing.")
    metrics = await scrape(http, deployment.url)
    assert metrics["turnlog_status_up",] == 0
    assert metrics["turnlog_requests_total", "ready", "503"] >= 2


@on_postgres
async def test_metrics_count_requests_work_and_tokens_under_bounded_labels(deployment, turnlog, http):
    for number in range(3):
        await http.post(f"/sessions/private-{number}/events", json={"role": "user", "content": "hello"})
        await http.get(f"/private-{number}")
    await http.post("/sessions/private/events", json={"role": "nobody"})
    await idle(turnlog)

    assert (await http.get(f"{deployment.url}/metrics", headers={"authorization": ""})).status_code == 401
    reader = {"authorization": f"Bearer {(await turnlog.create_key('read')).key}"}
    metrics = await scrape(http, deployment.url, headers=reader)
    assert "private" not in str(metrics)
    assert {key[1:]: count for key, count in metrics.items() if key[0] == "turnlog_requests_total"} == {
        ("append", "201"): 3,
        ("append", "400"): 1,
        ("unknown", "404"): 3,
        ("metrics", "401"): 1,
    }
    assert metrics["turnlog_request_seconds_count", "append"] == 4
    assert metrics["turnlog_request_seconds_bucket", "+Inf", "append"] == 4
    assert metrics["turnlog_request_seconds_sum", "append"] > 0
    assert metrics["turnlog_folded_records_total", "0"] + metrics["turnlog_folded_records_total", "1"] >= 3
    for kind in (await turnlog.status()).work:
        assert metrics["turnlog_work_due", kind] == metrics["turnlog_work_failed", kind] == 0


async def test_a_worker_serves_its_health_and_metrics_and_no_data(deployment):
    worker = await deployment.spawn("worker", "--metrics-port", 0)
    await worker.stdout.readline()
    url = (await worker.stdout.readline()).decode().split()[-1]
    async with httpx.AsyncClient(headers={"authorization": f"Bearer {API_KEY}"}, timeout=30) as http:
        await answers(http, f"{url}/health", 200)

        async def holds_both():
            return (await scrape(http, url))["turnlog_partitions_held",] == 2

        await eventually(holds_both)
        assert (await http.get(f"{url}/metrics", headers={"authorization": ""})).status_code == 401
        assert (await http.get(f"{url}/api/v1/stores/default/status")).status_code == 404
    worker.terminate()
    assert await worker.wait() == 0
