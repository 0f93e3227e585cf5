"""Turnlog's connection settings, against servers that insist on TLS and a login."""

import pytest
from msgspec.structs import asdict, replace

from tests.deployment import Deployment, idle
from tests.local.secured import secured_kafka, secured_postgres
from turnlog.database import Database
from turnlog.errors import Unavailable
from turnlog.log.kafka import KafkaLog
from turnlog.settings import Settings


@pytest.fixture(scope="module")
def logins(tmp_path_factory):
    with secured_kafka(tmp_path_factory.mktemp("kafka")) as broker:
        yield {
            "password": Settings(
                kafka=broker.sasl_address,
                kafka_security_protocol="SASL_SSL",
                kafka_sasl_mechanism="PLAIN",
                kafka_username=broker.username,
                kafka_password=broker.password,
                kafka_ca_file=str(broker.ca_file),
            ),
            "certificate": Settings(
                kafka=broker.tls_address,
                kafka_security_protocol="SSL",
                kafka_ca_file=str(broker.ca_file),
                kafka_cert_file=str(broker.cert_file),
                kafka_key_file=str(broker.key_file),
            ),
        }


@pytest.fixture(scope="module")
async def postgres(tmp_path_factory):
    async with secured_postgres(tmp_path_factory.mktemp("postgres")) as server:
        yield server


@pytest.mark.parametrize("login", ["password", "certificate"])
async def test_a_kafka_log_opens_over_tls(logins, login):
    """Opening a new log creates its topic, writes its identity and reads that back."""
    log = await KafkaLog.open(replace(logins[login], topic=login))
    try:
        assert (await log.ends())[0] == 1
    finally:
        await log.close()


@pytest.mark.parametrize(
    ("login", "mistake"),
    [
        ("password", {"kafka_password": "not-the-password"}),
        ("password", {"kafka_ca_file": None}),
        ("certificate", {"kafka_cert_file": None, "kafka_key_file": None}),
        ("certificate", {"kafka_security_protocol": "PLAINTEXT"}),
    ],
)
async def test_a_wrong_kafka_login_gets_one_line_without_the_password(logins, login, mistake):
    settings = replace(logins[login], **mistake)
    with pytest.raises(Unavailable, match=r"^[^\n]*TLS and SASL[^\n]*$") as error:
        await KafkaLog.open(settings)
    assert str(settings.kafka_password) not in str(error.value)


@pytest.mark.parametrize("options", ["sslmode=require", "sslmode=verify-full&sslrootcert={ca_file}"])
async def test_postgres_connects_over_tls(postgres, options):
    database = await Database.connect(f"{postgres.dsn}?{options.format(ca_file=postgres.ca_file)}", "turnlog", 4)
    try:
        assert await database.fetchval("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()") is True
    finally:
        await database.close()


async def test_a_refused_postgres_login_gets_one_line_without_the_password(postgres):
    for dsn in (f"{postgres.dsn}?sslmode=disable", postgres.dsn.replace("@", "-wrong@") + "?sslmode=require"):
        with pytest.raises(Unavailable, match=r"^[^\n]*--postgres[^\n]*$") as error:
            await Database.connect(dsn, "turnlog", 4)
        assert postgres.password not in str(error.value)


@pytest.mark.parametrize("login", ["password", "certificate"])
async def test_a_faust_worker_folds_over_tls(logins, postgres, login, tmp_path):
    secured = {name: value for name, value in asdict(logins[login]).items() if name.startswith("kafka")}
    async with Deployment(f"{postgres.dsn}?sslmode=require", None, tmp_path) as deployment:
        await deployment.spawn("worker", stderr=None, **secured)
        turnlog = await deployment.start(worker=False, **secured)
        http = await deployment.serve(turnlog)
        reply = await http.post("/sessions/s/events", json={"role": "user", "content": "Hello", "ack": "log"})
        assert reply.status_code == 202
        await idle(turnlog)
        [turn] = (await http.get("/sessions/s")).json()["events"]
        assert turn["content"] == [{"text": "Hello"}]
