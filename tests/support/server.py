"""A pytest plug-in: one throwaway real Neo4j for each worker, whatever NEO4J_URI and ENFILADE_HOME say."""

import os
import secrets
from contextlib import closing
from pathlib import Path

import neo4j
import pytest

from enfilade_cypher.database import Database
from enfilade_cypher.server import LocalServer
from enfilade_cypher.settings import Credentials

IMAGE = "neo4j:5.26.30-community"


def pytest_configure(config):
    # A test server is too short-lived to repay the optimising compiler.
    os.environ.setdefault("ENFILADE_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")


def wipe(database):
    """Delete every node, and keep the schema."""
    found = database.credentials
    with (
        neo4j.GraphDatabase.driver(found.uri, auth=(found.username, found.password)) as driver,
        driver.session(database=found.database) as session,
    ):
        session.run("MATCH (node) DETACH DELETE node").consume()


@pytest.fixture(scope="session")
def server_home(tmp_path_factory):
    """The home of the throwaway server, or None where it runs in Docker."""
    if os.environ.get("ENFILADE_TEST_SERVER") == "docker":
        yield None
    elif kept := os.environ.get("ENFILADE_TEST_FOLDER"):
        home = Path(kept).resolve() / f"throwaway-{os.environ.get('PYTEST_XDIST_WORKER', 'main')}"
        LocalServer(home).start()
        yield home
    else:
        local = LocalServer(tmp_path_factory.mktemp("throwaway"))
        try:
            local.start()
            yield local.home
        finally:
            local.stop()


@pytest.fixture(scope="session")
def server(server_home):
    if server_home:
        yield LocalServer(server_home).start()
        return
    from testcontainers.neo4j import Neo4jContainer

    container = (
        Neo4jContainer(IMAGE, username="neo4j", password=secrets.token_hex(16))
        .with_env("NEO4J_PLUGINS", '["graph-data-science"]')
        .with_env("NEO4J_dbms_usage__report_enabled", "false")
    )
    with container:
        yield Credentials(container.get_connection_url(), "neo4j", container.password, "neo4j")


@pytest.fixture(scope="session")
def gds_server(server, server_home):
    """The same server, with Graph Data Science."""
    return LocalServer(server_home).start(gds=True) if server_home else server


@pytest.fixture
def database(server):
    with closing(Database(server)) as database:
        wipe(database)
        yield database
