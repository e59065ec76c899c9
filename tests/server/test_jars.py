"""Downloads, from a small Maven repository on loopback."""

import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import jgo.maven
import pytest

from enfilade_cypher.errors import EnfiladeError
from enfilade_cypher.server import jars

JARS = {"org/one/core/1.0/core-1.0.jar": b"first", "org/two/core/1.0/core-1.0-linux.jar": b"second"}
FIRST, SECOND = JARS


@pytest.fixture
def repository(tmp_path, monkeypatch):
    root = tmp_path / "repository"
    for path, content in JARS.items():
        (root / path).parent.mkdir(parents=True)
        (root / path).write_bytes(content)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=root)) as http:
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        remote = {"test": f"http://127.0.0.1:{http.server_port}"}
        monkeypatch.setattr(jgo.maven, "MavenContext", partial(jgo.maven.MavenContext, remote_repos=remote))
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        yield root
        http.shutdown()


@pytest.mark.parametrize(("fault", "message"), [(b"sec", "wrong checksum"), (None, "Could not fetch")])
def test_a_failed_download_is_never_used_and_the_next_one_resumes(repository, tmp_path, fault, message):
    lock = tmp_path / "small.lock"
    lock.write_text("".join(f"{hashlib.sha256(jar).hexdigest()}  {path}\n" for path, jar in JARS.items()))
    (repository / SECOND).unlink()
    if fault:
        (repository / SECOND).write_bytes(fault)
    with pytest.raises(EnfiladeError, match=message):
        jars.fetch(lock)

    (repository / FIRST).unlink()
    (repository / SECOND).write_bytes(JARS[SECOND])
    folder = jars.fetch(lock)
    assert folder.is_relative_to(tmp_path / "cache")
    assert sorted(jar.read_bytes() for jar in folder.iterdir()) == [b"first", b"second"]
