import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.server import LocalServer, staff_token
from enfilade_cypher.server.files import replacing
from enfilade_cypher.server.home import claim


def test_the_staff_token_is_made_once_privately_however_many_workers_ask(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        (token,) = set(pool.map(staff_token, [tmp_path / "home"] * 8))
    assert len(token) == 48
    assert (tmp_path / "home" / "staff-token").stat().st_mode & 0o777 == 0o600


def test_the_staff_token_can_be_replaced_unless_the_environment_sets_it(db, monkeypatch):
    old, new = db("token").stdout, db("token", "--replace").stdout
    assert old != new == db("token").stdout
    monkeypatch.setenv("ENFILADE_STAFF_TOKEN", "chosen")
    assert db("token").stdout == "chosen\n"
    assert "Change it there" in db("token", "--replace").stderr


@pytest.mark.parametrize(("files", "mode"), [([], 0o700), (["works.csv"], 0o755)])
def test_an_existing_folder_is_made_private_only_if_nothing_else_is_in_it(tmp_path, files, mode):
    tmp_path.chmod(0o755)
    for name in files:
        (tmp_path / name).touch()
    claim(tmp_path)
    modes = [(tmp_path / name).stat().st_mode & 0o777 for name in (".", "neo4j", "cache")]
    assert modes == [mode, 0o700, 0o700]


@pytest.mark.parametrize("name", ["neo4j", "cache"])
def test_a_folder_of_the_users_own_is_not_taken_over(tmp_path, name):
    (tmp_path / name).mkdir()
    (tmp_path / name / "mine").touch()
    (tmp_path / "works.csv").touch()
    with pytest.raises(EnfiladeError, match="not Enfilade's"):
        LocalServer(tmp_path).start()
    assert [path.name for path in (tmp_path / name).iterdir()] == ["mine"]


def test_a_mistyped_home_is_neither_created_nor_backed_up(db, tmp_path):
    assert json.loads(db("status", "--format", "json").stdout)["pid"] is None
    assert db("stop").stderr == "Neo4j was not running.\n"
    assert "has no database" in db("backup", tmp_path / "a.zip").stderr
    assert list(tmp_path.iterdir()) == []


def test_a_write_that_fails_leaves_the_previous_file(tmp_path):
    path = tmp_path / "backup"
    path.write_text("whole")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"ha")
        raise KeyboardInterrupt
    assert [one.read_text() for one in tmp_path.iterdir()] == ["whole"]
