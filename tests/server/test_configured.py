"""With NEO4J_URI set, Enfilade uses that server, and never manages it."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest


class QuietWeb(BaseHTTPRequestHandler):
    def handle(self):
        self.request.recv(100)
        self.wfile.write(b"HTTP/1.1 400 Bad Request\r\n\r\n")


def failure(db, uri, password="wrong"):
    result = db("status", env={"NEO4J_URI": uri, "NEO4J_PASSWORD": password})
    assert result.exit_code == 1
    (line,) = result.stderr.splitlines()
    return line


def test_status_and_credentials_describe_the_configured_server(db, server, database, tmp_path):
    environment = {"NEO4J_URI": server.uri, "NEO4J_PASSWORD": server.password}
    status, credentials = (
        json.loads(db(command, "--format", "json", env=environment).stdout)
        for command in ("status", "credentials")
    )
    assert (status["running"], status["uri"], status["pid"]) == (True, server.uri, None)
    assert (credentials["uri"], credentials["password"]) == (server.uri, server.password)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("command", [["start"], ["stop"], ["backup", "a.zip"], ["restore", __file__]])
def test_another_server_is_not_managed(db, command):
    result = db(*command, env={"NEO4J_URI": "bolt://museum.invalid"})
    assert (result.exit_code, "Enfilade does not run" in result.stderr) == (1, True)


def test_a_wrong_password_is_one_line(db, server):
    assert "refused the sign-in" in failure(db, server.uri)


@pytest.mark.parametrize(
    "uri",
    [
        "http://museum.invalid:7474",
        "museum.invalid:7687",
        "bolt://museum.invalid:port",
        "bolt://museum.invalid:99999",
        "bolt://museum..invalid",
        "bolt://[::1",
    ],
)
def test_a_malformed_address_is_one_line(db, uri):
    assert "is not a Neo4j address" in failure(db, uri)


def test_an_address_where_no_neo4j_answers_is_one_line(db):
    with (
        socket.socket() as refusing,
        socket.create_server(("127.0.0.1", 0)) as silent,
        HTTPServer(("127.0.0.1", 0), QuietWeb) as web,
    ):
        refusing.bind(("127.0.0.1", 0))
        threading.Thread(target=web.handle_request, daemon=True).start()
        addresses = [f"127.0.0.1:{one.getsockname()[1]}" for one in (refusing, silent, web.socket)]
        for address in [*addresses, "museum.invalid"]:
            assert f"does not answer at bolt://{address}." in failure(db, f"bolt://{address}")
