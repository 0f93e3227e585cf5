"""What commands make of a data folder, with no server running."""

import pytest

EMBEDDED = {"postgres": None, "kafka": None}


@pytest.fixture
def log_kind():
    return "postgres"


@pytest.fixture
def history(tmp_path):
    (file := tmp_path / "turns.jsonl").write_text('{"sessionId": "s", "role": "user", "content": "kept"}\n')
    return file


@pytest.mark.parametrize("command", ["status", "export", "digest", "replay", "stats", "context s"])
async def test_a_misspelt_folder_does_not_pass_for_an_empty_one(deployment, tmp_path, command):
    code, out, err = await deployment.command(*command.split(), **EMBEDDED, data_dir=tmp_path / "misspelt")
    assert (code, out) == (1, "")
    assert "holds no data yet" in err
    assert not (tmp_path / "misspelt").exists()


async def test_a_refused_try_of_kafka_leaves_the_folder_usable(deployment, history):
    assert (await deployment.command("import", history, **EMBEDDED))[0] == 0
    code, _, err = await deployment.command("export", "--kafka", "local", **EMBEDDED)
    assert code == 1
    assert "another log" in err
    assert '"kept"' in (await deployment.command("export", **EMBEDDED))[1]


async def test_a_folder_remembers_that_its_log_is_in_kafka(deployment, history):
    assert (await deployment.command("import", history, "--kafka", "local", **EMBEDDED))[0] == 0
    assert '"kept"' in (await deployment.command("export", **EMBEDDED))[1]
