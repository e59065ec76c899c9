import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from enfilade import Guide
from enfilade.cli import main
from enfilade_cypher.database import Database

pytest_plugins = ["tests.support.server"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")

# Tests must never reach a real museum.
for name in [name for name in os.environ if name.startswith("NEO4J_")] + [
    "ENFILADE_HOME",
    "ENFILADE_STAFF_TOKEN",
]:
    os.environ.pop(name, None)


@pytest.fixture(scope="session")
def datasets():
    folder = os.environ.get("ENFILADE_DATASETS")
    if not folder:
        pytest.skip("needs the public data sets: set ENFILADE_DATASETS (see docs/datasets.md)")
    return Path(folder)


@pytest.fixture
def guide(database, tmp_path):
    """A guide on an empty database."""
    return Guide(database, tmp_path / "home")


@pytest.fixture(scope="session")
def guide_to(server, tmp_path_factory):
    """`guide_to(name, make_tables)`: a guide to that museum, loaded again only if the graph has changed since."""
    from tests.support.server import wipe

    database, last = Database(server), {}

    def open_guide(name, make_tables):
        if last.get("state") != (name, database.version()):
            wipe(database)
            last["home"] = tmp_path_factory.mktemp("home")
            Guide(database, last["home"]).load(make_tables())
            last["state"] = name, database.version()
        return Guide(database, last["home"])

    yield open_guide
    database.close()


def _sample():
    from enfilade_loader.sample import generate

    return generate("S", seed=0)


@pytest.fixture
def sample_guide(guide_to):
    """A guide to the simulated museum. A test may change it."""
    return guide_to("sample", _sample)


@pytest.fixture(scope="session")
def sample_museum(guide_to):
    return guide_to("sample", _sample).museum


@pytest.fixture(scope="session")
def server_environment(server):
    return {"NEO4J_URI": server.uri, "NEO4J_USERNAME": server.username, "NEO4J_PASSWORD": server.password}


@pytest.fixture
def cli(server_environment, tmp_path):
    """`cli("recommend", "--top", 3)` runs a command on the test server, and gives click's result."""
    runner = CliRunner(env=server_environment | {"ENFILADE_HOME": str(tmp_path / "home")})
    return lambda *words, input=None: runner.invoke(
        main, list(map(str, words)), input, catch_exceptions=False
    )


@pytest.fixture
def cypher(server):
    """`cypher(text, **parameters)` runs a statement as a curator would in Browser, and gives its rows."""
    import neo4j

    with neo4j.GraphDatabase.driver(server.uri, auth=(server.username, server.password)) as driver:
        yield lambda text, **parameters: [
            row.data() for row in driver.execute_query(text, parameters).records
        ]
