from concurrent.futures import ThreadPoolExecutor

import pytest

from turnlog.errors import Unavailable
from turnlog.local import programs


def fill(scratch, build):
    build.mkdir()
    (build / "program").touch()


def test_many_callers_share_one_announced_download(tmp_path, capsys):
    with ThreadPoolExecutor(4) as pool:
        folders = list(pool.map(lambda _: programs.install_once(tmp_path / "tool", fill), range(4)))
    assert all((folder / "program").exists() for folder in folders)
    assert capsys.readouterr().err.count("Downloading tool") == 1


def test_a_failed_download_leaves_nothing_and_says_what_to_check(tmp_path, monkeypatch):
    failing = tmp_path / "mvn"
    failing.write_text("#!/bin/sh\necho no route; exit 1\n")
    failing.chmod(0o755)
    cache = tmp_path / "cache"
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(programs, "cache_folder", lambda: cache)
    monkeypatch.setattr(programs, "_machine_java", lambda: tmp_path / "java")
    with pytest.raises(Unavailable, match="Cannot download from Maven Central: check the network"):
        programs.kafka_jars()
    assert (cache / "download.log").read_text() == "no route\n"
    assert not [entry for entry in cache.iterdir() if entry.is_dir()]
