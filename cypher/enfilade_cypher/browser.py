"""Neo4j Browser, served on loopback with the museum's style and saved queries already in it.

Browser keeps both in the web browser's storage, which only a page of its own origin can fill. So its files are
served here, unchanged but for one script that runs first. Browser still talks straight to Neo4j, and signs in.
"""

import json
import mimetypes
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode, urlsplit
from zipfile import ZipFile

from enfilade_cypher import library
from enfilade_cypher.database import Database
from enfilade_cypher.scripts import FOLDER
from enfilade_cypher.server import jars


class Browser(ThreadingHTTPServer):
    """Listens on `port`, or on a free one where that is taken. `address` is the page to open."""

    def __init__(self, database: Database, port: int = 0) -> None:
        credentials, self.style = database.credentials, _style()
        for label in database.read("schema/unnamed")[0]["labels"]:
            self.style[f"node.{label}"]["caption"] = "{id}"
        self.files = ZipFile(next(jars.fetch(jars.SERVER).glob("*neo4j-browser-*.jar")))
        try:
            super().__init__(("127.0.0.1", port), _Files)
        except OSError:
            super().__init__(("127.0.0.1", 0), _Files)
        server = urlsplit(credentials.uri)
        scheme, secure = server.scheme.replace("+ssc", "+s"), "+s" in server.scheme
        host = server.netloc if server.port else f"{server.netloc}:7687"
        # A routed connection may be sent on to another member of the cluster.
        sockets = f"ws{'s' * secure}:" + ("" if scheme.startswith("neo4j") else f"//{host}")
        self.policy = (
            "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
            f"font-src 'self' data:; connect-src 'self' {sockets}; frame-ancestors 'none'"
        )
        asked = {"dbms": f"{scheme}://{credentials.username}@{host}", "db": credentials.database}
        query = urlencode({key: value for key, value in asked.items() if value}, safe=":/@")
        self.address = f"http://127.0.0.1:{self.server_address[1]}/browser/?{query}"

    def content(self, path: str) -> bytes:
        if path == "browser/enfilade.js":
            ours = json.dumps({"favourites": library.favourites(), "style": self.style})
            return f"const enfilade = {ours};\n{(FOLDER / 'saved' / 'install.js').read_text()}".encode()
        found = self.files.read(path)
        first = b'<script src="enfilade.js"></script><script '
        return found.replace(b"<script ", first, 1) if path == "browser/index.html" else found


def _style() -> dict[str, dict[str, str]]:
    rules = re.findall(r"^(\S+) \{(.*)\}$", library.STYLE.read_text(), re.MULTILINE)
    return {selector: dict(re.findall(r'([\w-]+): "?([^";]+)"?;', body)) for selector, body in rules}


class _Files(BaseHTTPRequestHandler):
    server: Browser

    def do_GET(self) -> None:
        path = re.sub("/$", "/index.html", urlsplit(self.path).path).lstrip("/")
        if path == "index.html":
            self.send_response(302)
            self.send_header("Location", self.server.address)
            return self.end_headers()
        try:
            body = self.server.content(path)
        except KeyError:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(path)[0] or "application/octet-stream")
        self.send_header("Content-Security-Policy", self.server.policy)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass
