"""The servers' programs, downloaded once into a cache that all data folders share."""

import os
import re
import shutil
import ssl
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs
from filelock import FileLock

from turnlog.errors import Unavailable
from turnlog.local import account

POSTGRES_MAJOR = 18  # a data folder opens only with the major version that made it
KAFKA_VERSION = "4.0.1"
OLDEST_JAVA = 17

_KAFKA_POM = f"""\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>turnlog</groupId><artifactId>local-kafka</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>{KAFKA_VERSION}</version>
    </dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version></dependency>
  </dependencies>
</project>
"""
_COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"


def cache_folder() -> Path:
    # Root's own cache is in its home, which the servers' account cannot enter.
    return platformdirs.site_cache_path("turnlog") if account.is_root() else platformdirs.user_cache_path("turnlog")


def postgres_bin() -> Path:
    return from_conda(f"postgresql-{POSTGRES_MAJOR}", f"postgresql {POSTGRES_MAJOR}.*", "pgvector >=0.8") / "bin"


def java() -> Path:
    """The machine's Java if Kafka can run on it, else conda-forge's."""
    return _machine_java() or _conda_java() / "lib/jvm/bin/java"


def kafka_jars() -> Path:
    def resolve(scratch: Path, build: Path) -> None:
        maven, environment = shutil.which("mvn"), dict(os.environ)
        if not (maven and _machine_java()):
            maven = str(_conda_java() / "bin/mvn")
            environment["JAVA_HOME"] = str(java().resolve().parents[1])
            _share_trusted_authorities(scratch)
        (scratch / "pom.xml").write_text(_KAFKA_POM)
        options = ["--batch-mode", "--strict-checksums", "-DincludeScope=runtime", f"-DoutputDirectory={build}"]
        options.append(f"-Dmaven.repo.local={scratch / 'repository'}")  # a service account may have no home
        _download([maven, *options, _COPY_JARS], scratch, "Maven Central", environment)

    return install_once(cache_folder() / f"kafka-{KAFKA_VERSION}", resolve)


def install_once(destination: Path, fill: Callable[[Path, Path], None]) -> Path:
    """Have `fill(scratch, build)` make `destination` unless it exists. It appears whole or not at all."""
    if destination.exists():
        return destination
    cache, unfinished = destination.parent, f".unfinished-{destination.name}-"
    cache.mkdir(parents=True, exist_ok=True)
    cache.chmod(0o755)
    with FileLock(cache / f".{destination.name}.lock"):
        if destination.exists():
            return destination
        print(f"Downloading {destination.name} into {cache} (first use only)...", file=sys.stderr, flush=True)
        for abandoned in cache.glob(f"{unfinished}*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix=unfinished, dir=cache) as scratch:
            build = Path(scratch, "build")
            fill(Path(scratch), build)
            os.sync()  # or a power cut could leave empty files under the final name
            build.rename(destination)
    return destination


def _machine_java() -> Path | None:
    found = shutil.which("java")
    if not found:
        return None
    program = Path(found).resolve()
    try:
        probe = account.spawn([program, "--version"], Path("/"), subprocess.PIPE)
    except PermissionError:  # installed where the servers' account cannot go
        return None
    version = re.match(rb"\S+ (\d+)", probe.communicate()[0])
    return program if version and int(version[1]) >= OLDEST_JAVA else None


def _conda_java() -> Path:
    return from_conda("openjdk-21", "openjdk 21.*", "maven 3.*")


def _share_trusted_authorities(project: Path) -> None:
    """Have Maven trust what this machine trusts, such as a company's proxy. conda-forge's Java has its own list."""
    from cryptography import x509
    from cryptography.hazmat.primitives.serialization import BestAvailableEncryption, pkcs12

    authorities = []
    for der in ssl.create_default_context().get_ca_certs(binary_form=True):
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):  # a few old roots break RFC 5280
            authorities.append(pkcs12.PKCS12Certificate(x509.load_der_x509_certificate(der), None))
    if authorities:
        # The certificates are public, but Java reads no store without a password.
        store = pkcs12.serialize_java_truststore(authorities, BestAvailableEncryption(b"public"))
        (project / "trusted.p12").write_bytes(store)
        (project / ".mvn").mkdir()
        options = "-Djavax.net.ssl.trustStore=trusted.p12 -Djavax.net.ssl.trustStorePassword=public"
        (project / ".mvn/jvm.config").write_text(options)


def from_conda(name: str, *specs: str) -> Path:
    destination = cache_folder() / name

    def fill(scratch: Path, build: Path) -> None:
        installer = [sys.executable, "-m", "turnlog.local.conda"]
        _download([*installer, scratch, build, destination, *specs], scratch, "conda-forge")

    return install_once(destination, fill)


def _download(
    command: Sequence[str | Path], scratch: Path, source: str, environment: Mapping[str, str] | None = None
) -> None:
    log = cache_folder() / "download.log"
    with log.open("wb") as output:
        # The umask lets the servers' account read what root installs.
        result = subprocess.run(
            command, cwd=scratch, env=environment, stdout=output, stderr=subprocess.STDOUT, umask=0o022
        )
    if result.returncode:
        raise Unavailable(f"Cannot download from {source}: check the network and free disk space (details in {log})")
