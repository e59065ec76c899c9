"""The connection that runs the scripts. Cypher is named by file, and values always travel as parameters."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from enfilade_cypher.errors import EnfiladeError, Unavailable
from enfilade_cypher.scripts import statements
from enfilade_cypher.server import LocalServer
from enfilade_cypher.settings import Credentials, configured_server

FORMAT = 1
NO_MUSEUM = "No museum is loaded here yet. Run `enfilade load PATH`, or try `enfilade demo`."

Rows = list[dict[str, Any]]

# The driver logs each retry as a warning; the caller gets one error instead.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


def _check_address(uri: str) -> None:
    """Refuse what the driver would take for HTTP, wrap round to another port, or trip over later."""
    try:
        parts = urlsplit(uri)
        host, port = (parts.hostname or "").encode("idna"), parts.port
    except ValueError as error:
        raise exceptions.ConfigurationError(uri) from error
    if not host or port == 0 or not parts.scheme.startswith(("bolt", "neo4j")):
        raise exceptions.ConfigurationError(uri)


class Transaction:
    def __init__(self, runner: neo4j.Transaction | neo4j.ManagedTransaction | neo4j.Session) -> None:
        self._runner = runner

    def run(self, name: str, /, **parameters: Any) -> Rows:
        """Run every statement of a script, and return the rows of the last."""
        rows: Rows = []
        for statement in statements(name):
            result = self._runner.run(f"CYPHER 5\n{statement}", parameters)
            rows = [dict(record.items()) for record in result]
        return rows


class Database:
    """One museum's graph. Safe to share between threads."""

    def __init__(self, credentials: Credentials) -> None:
        self.credentials = credentials
        with self._plain_errors():
            _check_address(credentials.uri)
            self._driver = neo4j.GraphDatabase.driver(
                credentials.uri,
                auth=(credentials.username, credentials.password),
                connection_timeout=2,
                connection_acquisition_timeout=2.5,
                max_transaction_retry_time=1.5,
                initial_retry_delay=0.02,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )

    @classmethod
    def open(cls, home: Path, *, gds: bool = False) -> Self:
        """The server that `NEO4J_URI` names, else the home's own, which is started if need be."""
        credentials = configured_server()
        if credentials is None:
            credentials = LocalServer(home).start(gds=gds)
        database = cls(credentials)
        try:
            database.has_museum()
        except EnfiladeError:
            database.close()
            raise
        return database

    def has_museum(self) -> bool:
        """Whether a museum is here. Raises for a graph that this release must not touch."""
        (found,) = self.alone("schema/format")
        if not found["formats"] and found["labels"]:
            raise EnfiladeError(
                f"The database at {self.credentials.uri} holds {', '.join(found['labels'])} nodes that are not "
                "Enfilade's, so it is left untouched. Use another database."
            )
        if found["formats"] not in ([], [FORMAT]):
            raise EnfiladeError(
                f"This graph has format version {', '.join(map(str, found['formats']))}, and this release reads "
                f"version {FORMAT}, so it is left untouched. Upgrade Enfilade."
            )
        return bool(found["formats"])

    def require_museum(self) -> None:
        if not self.has_museum():
            raise EnfiladeError(NO_MUSEUM)

    def read(self, name: str, /, **parameters: Any) -> Rows:
        with self._session() as session:
            return session.execute_read(lambda tx: Transaction(tx).run(name, **parameters))

    def write(self, name: str, /, **parameters: Any) -> Rows:
        """Run a script in one transaction. It is retried after a deadlock, so it must be safe to repeat."""
        with self._session() as session:
            return session.execute_write(lambda tx: Transaction(tx).run(name, **parameters))

    def alone(self, name: str, /, **parameters: Any) -> Rows:
        """Commit each statement by itself and never retry, as schema changes and `IN TRANSACTIONS` need."""
        with self._session() as session:
            return Transaction(session).run(name, **parameters)

    @contextmanager
    def transaction(self, *, commit: bool = True) -> Iterator[Transaction]:
        """Several scripts as one transaction, rolled back on an error or when `commit` is false."""
        with self._session() as session, session.begin_transaction() as tx:
            yield Transaction(tx)
            if not commit:
                tx.rollback()

    def version(self) -> str:
        """A text that stays the same until anyone commits a write."""
        with self._session() as session:
            session.run("RETURN 1").consume()
            return " ".join(sorted(session.last_bookmarks().raw_values))

    def close(self) -> None:
        self._driver.close()

    @contextmanager
    def _session(self) -> Iterator[neo4j.Session]:
        with self._plain_errors(), self._driver.session(database=self.credentials.database) as session:
            yield session

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        uri = self.credentials.uri
        try:
            yield
        except exceptions.AuthError as error:
            raise Unavailable(
                f"Neo4j at {uri} refused the sign-in. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except exceptions.ConfigurationError as error:
            raise EnfiladeError(f"{uri!r} is not a Neo4j address such as bolt://localhost:7687.") from error
        except (exceptions.DriverError, exceptions.DatabaseUnavailable) as error:
            raise Unavailable(
                f"Neo4j does not answer at {uri}. Check the address, and that it is running."
            ) from error
        except exceptions.TransientError as error:
            raise Unavailable(f"Neo4j at {uri} could not do this now: {error.message}") from error
        except exceptions.ClientError as error:
            if error.code == "Neo.ClientError.Database.DatabaseNotFound":
                name = self.credentials.database
                raise EnfiladeError(
                    f"Neo4j at {uri} has no database {name!r}. Check NEO4J_DATABASE."
                ) from error
            raise
