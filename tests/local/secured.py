"""Embedded servers that also listen with TLS on loopback, under a certificate authority made on the spot."""

import os
import secrets
from contextlib import asynccontextmanager, contextmanager
from types import SimpleNamespace

import asyncpg
import trustme
from cryptography.hazmat.primitives import serialization

from turnlog.local.kafka import HOST, LocalKafka, free_port
from turnlog.local.postgres import LocalPostgres


def write(path, pem):
    pem.write_to_path(path)
    return path


@contextmanager
def secured_kafka(folder):
    """A broker that asks for a password (SASL PLAIN) at `sasl_address`, and for a certificate at `tls_address`."""
    authority = trustme.CA()
    server, client = authority.issue_cert(HOST), authority.issue_cert("client.test")
    server_key = serialization.load_pem_private_key(server.private_key_pem.bytes(), None).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    password = secrets.token_hex()
    sasl_address, tls_address = f"{HOST}:{free_port()}", f"{HOST}:{free_port()}"
    settings = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.key": server_key.decode(),
        "ssl.keystore.certificate.chain": server.cert_chain_pems[0].bytes().decode(),
        "ssl.truststore.type": "PEM",
        "ssl.truststore.certificates": authority.cert_pem.bytes().decode(),
        "listener.name.ssl.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": "PLAIN",
        "listener.name.sasl_ssl.plain.sasl.jaas.config": (
            f'org.apache.kafka.common.security.plain.PlainLoginModule required user_turnlog="{password}";'
        ),
    }
    with LocalKafka(folder, settings, [f"SASL_SSL://{sasl_address}", f"SSL://{tls_address}"]):
        yield SimpleNamespace(
            sasl_address=sasl_address,
            tls_address=tls_address,
            username="turnlog",
            password=password,
            ca_file=write(folder / "ca.pem", authority.cert_pem),
            cert_file=write(folder / "client.pem", client.cert_chain_pems[0]),
            key_file=write(folder / "client.key", client.private_key_pem),
        )


@asynccontextmanager
async def secured_postgres(folder):
    """A Postgres whose `dsn` (without options) takes a password, and only over TLS."""
    authority = trustme.CA()
    password, port = secrets.token_hex(), free_port()
    with LocalPostgres(folder, {"port": str(port)}) as server:
        connection = await asyncpg.connect(server.dsn)
        await connection.execute(f"ALTER ROLE postgres PASSWORD '{password}'")
        await connection.close()
        pem = write(server.data / "server.pem", authority.issue_cert(HOST).private_key_and_cert_chain_pem)
        pem.chmod(0o600)
        os.chown(pem, server.data.stat().st_uid, -1)
        (server.data / "pg_hba.conf").write_text(f"hostssl all all {HOST}/32 scram-sha-256\n")
        server.settings |= {"listen_addresses": HOST, "ssl": "on", "ssl_cert_file": pem.name, "ssl_key_file": pem.name}
        server.start()
        yield SimpleNamespace(
            dsn=f"postgresql://postgres:{password}@{HOST}:{port}/postgres",
            password=password,
            ca_file=write(folder / "ca.pem", authority.cert_pem),
        )
