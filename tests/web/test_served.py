"""`enfilade serve` as a real process: killed, cut off from its database, fuzzed, and behind nginx."""

import os
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import httpx
import pytest

from enfilade_cypher.server import LocalServer

STAFF = "a-token-for-tests"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(check):
    for _ in range(1800):
        with suppress(httpx.TransportError):
            if found := check():
                return found
        time.sleep(0.1)
    pytest.fail("it never happened")


@contextmanager
def serving(environment, *options):
    port = free_port()
    command = [sys.executable, "-m", "enfilade", "serve", "--port", str(port), *options]
    environment = os.environ | environment | {"ENFILADE_STAFF_TOKEN": STAFF}
    with (
        subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False) as client,
    ):
        try:
            until(lambda: process.poll() is not None or client.get("/healthz").is_success)
            yield process, client
        finally:
            process.terminate()


@pytest.fixture
def environment(sample_guide, server_environment):
    return server_environment | {"ENFILADE_HOME": str(sample_guide.home)}


def write_until_killed(client, kill):
    """Post views from four phones, call `kill` in the midst of it, and give the acknowledged and the unanswered."""
    acknowledged, unanswered, killed = [], [], threading.Event()

    def phone(_):
        headers = {"Authorization": f"Bearer {client.post('/v1/visitors').json()['token']}"}
        for number in count():
            event = {"id": f"{threading.get_ident()}-{number}", "presentation": f"p{number % 300 + 1}"}
            with suppress(httpx.TransportError):
                if client.post("/v1/views", json=event, headers=headers).is_success and not killed.is_set():
                    acknowledged.append(event["id"])
                    continue
            return unanswered.append((event, headers))

    with ThreadPoolExecutor(4) as pool:
        phones = pool.map(phone, range(4))
        try:
            until(lambda: len(acknowledged) >= 60)
            kill()
        finally:
            killed.set()
        list(phones)
    return acknowledged, unanswered


def assert_each_is_there_once(client, cypher, acknowledged, unanswered):
    for event, headers in unanswered:
        until(lambda: client.post("/v1/views", json=event, headers=headers).is_success)  # noqa: B023
    stored = cypher("MATCH ()-[view:VIEWED]->() WHERE view.event IS NOT NULL RETURN view.event AS id")
    assert sorted(row["id"] for row in stored) == sorted(
        acknowledged + [event["id"] for event, _ in unanswered]
    )


def test_killing_the_guide_loses_no_acknowledged_view_and_two_workers_agree(environment, cypher):
    with serving(environment) as (process, client):
        written = write_until_killed(client, process.kill)
    with serving(environment, "--workers", "2") as (process, client):
        assert_each_is_there_once(client, cypher, *written)
        headers = written[1][0][1] | {"Connection": "close"}
        for number in range(8):
            first = client.post("/v1/recommendations", headers=headers).json()["items"][0]["id"]
            seen = {
                view["presentation"] for view in client.get("/v1/visitor", headers=headers).json()["views"]
            }
            assert first not in seen
            client.post("/v1/views", json={"id": f"next-{number}", "presentation": first}, headers=headers)
        assert 'count{route="POST /v1/recommendations",status="200"} 8.0' in client.get("/metrics").text
    assert process.returncode == 0


def test_killing_neo4j_loses_no_acknowledged_view_and_the_guide_answers_meanwhile(
    environment, server_home, cypher
):
    if server_home is None:
        pytest.skip("kills the local server")
    local = LocalServer(server_home)
    with serving(environment) as (_, client):
        try:
            written = write_until_killed(client, lambda: os.kill(local.status().pid, signal.SIGKILL))
            refused = client.post("/v1/views", json=written[1][0][0], headers=written[1][0][1])
            assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
            assert len(client.post("/v1/recommendations", json={"views": ["p1"]}).json()["items"]) == 10
            until(lambda: client.get("/healthz").json()["database"] == "down")
            assert local.died
        finally:
            local.start()
        assert_each_is_there_once(client, cypher, *written)
        until(lambda: client.get("/healthz").json()["database"] == "up")


def test_schemathesis_finds_no_server_error(environment, tmp_path):
    with serving(environment) as (_, client):
        visitor = client.post("/v1/visitors").json()["token"]
        for token, paths in ((visitor, "--exclude-path-regex"), (STAFF, "--include-path-regex")):
            command = [
                sys.executable,
                "-c",
                "from schemathesis.cli import schemathesis; schemathesis()",
                "run",
            ]
            command += [f"{client.base_url}/openapi.json", "--checks", "not_a_server_error", "--seed", "1"]
            command += ["--phases", "fuzzing", "--max-examples", "15", "-H", f"Authorization: Bearer {token}"]
            command += [paths, "studio", "--exclude-method", "DELETE", "--suppress-health-check", "all"]
            run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
            assert run.returncode == 0, run.stdout[-4000:]


@pytest.mark.skipif(not (shutil.which("nginx") and shutil.which("openssl")), reason="needs nginx and openssl")
def test_behind_nginx_the_guide_has_https_and_staff_pages_are_not_public(environment, tmp_path):
    key, certificate, port = tmp_path / "privkey.pem", tmp_path / "fullchain.pem", free_port()
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=guide"
    made = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(["openssl", *request.split(), *made], check=True, capture_output=True)
    with serving(environment) as (_, direct):
        site = (Path(__file__).parents[2] / "deploy/nginx.conf").read_text()
        for theirs, ours in {
            "listen 80": f"listen 127.0.0.1:{free_port()}",
            "listen 443": f"listen 127.0.0.1:{port}",
            "/etc/letsencrypt/live/guide.example.org": str(tmp_path),
            "http://127.0.0.1:8000": str(direct.base_url),
        }.items():
            site = site.replace(theirs, ours)
        folders = "".join(
            f"{name}_temp_path tmp;" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        (tmp_path / "nginx.conf").write_text(f"daemon off; pid pid; events {{}} http {{ {folders} {site} }}")
        trust = ssl.create_default_context(cafile=certificate)
        with (
            subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx,
            httpx.Client(base_url=f"https://127.0.0.1:{port}", verify=trust, trust_env=False) as public,
        ):
            try:
                until(lambda: public.get("/healthz").is_success)
                assert len(public.post("/v1/recommendations").json()["items"]) == 10
                for path in ("/metrics", "/studio", "/v1/studio/search", "//metrics", "/%6detrics"):
                    url = f"https://127.0.0.1:{port}{path}"
                    assert public.get(url, headers={"Authorization": f"Bearer {STAFF}"}).status_code == 404
                assert direct.get("/metrics").is_success
            finally:
                nginx.terminate()
