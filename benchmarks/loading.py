"""Load, link and export, beside batched LOAD CSV that writes the same graph and is as safe to repeat.

python -m benchmarks.loading S
"""

import sys
import tempfile
from contextlib import closing
from pathlib import Path

import neo4j
import polars as pl

from benchmarks.harness import SEED, Row, row, seconds
from enfilade_cypher.database import Database
from enfilade_cypher.server import LocalServer
from enfilade_loader import files, graph
from enfilade_loader.sample import generate
from enfilade_loader.tables import Tables

PEER = "batched LOAD CSV"

# A view is merged on its line number: that keeps a repeated view, and makes a second run add nothing.
VIEWS = """
LOAD CSV WITH HEADERS FROM 'file:///views.csv' AS row
WITH row, linenumber() - 1 AS order
CALL (row, order) {
  MATCH (work:Presentation {id: row.presentation})
  MERGE (visitor:Visitor {id: row.visitor}) ON CREATE SET visitor.party = row.party
  MERGE (visitor)-[view:VIEWED {order: order}]->(work)
    ON CREATE SET view.rating = toFloat(row.rating), view.time = datetime(row.time),
      view.seconds = toFloat(row.seconds)
} IN TRANSACTIONS OF 20000 ROWS
"""
CHECKSUM = """
MATCH (visitor:Visitor)-[view:VIEWED]->(work:Presentation)
RETURN count(*), count(DISTINCT visitor), count(DISTINCT visitor.party), count(DISTINCT work),
  sum(view.order), sum(view.rating), sum(view.time.epochSeconds), count(view.seconds)
"""
CLEAR = """
MATCH (node:Visitor|Load) CALL (node) { DETACH DELETE node } IN TRANSACTIONS OF 5000 ROWS
WITH count(*) AS deleted MATCH (counter:Ledger {id: 'counter'}) SET counter.order = 0
"""


def _time(catalogue: Tables, views: pl.DataFrame, *, ours: bool) -> tuple[dict[str, float], list[object]]:
    """Seconds of each step on a new server, and a checksum of the views that it then holds."""
    with tempfile.TemporaryDirectory(prefix="enfilade-benchmark-") as folder:
        server = LocalServer(Path(folder) / "home")
        found = server.start()
        try:
            with (
                closing(Database(found)) as database,
                neo4j.GraphDatabase.driver(found.uri, auth=(found.username, found.password)) as driver,
                driver.session(notifications_min_severity="OFF") as session,
            ):
                file = Path(folder) / "home" / "neo4j" / "import" / "views.csv"

                def write() -> object:
                    return (
                        graph.load(database, files.read(file.parent))
                        if ours
                        else session.run(VIEWS).consume()
                    )

                times = {"catalogue": seconds(lambda: graph.load(database, catalogue))}
                # Both sides first write a few views, so that neither is timed compiling its statement.
                files.write_folder(Tables({"views": views.head(100)}), file.parent)
                write()
                session.run(CLEAR).consume()
                files.write_folder(Tables({"views": views}), file.parent)
                times |= {"views": seconds(write), "again": seconds(write)}
                if ours:
                    times["link"] = seconds(lambda: graph.link(database, similar_to=0.25))
                    times["export"] = seconds(lambda: files.write_folder(graph.export(database), folder))
                return times, session.run(CHECKSUM).single(strict=True).values()
        finally:
            server.stop()


def measure(size: str) -> list[Row]:
    frames = dict(generate(size, SEED).frames)
    views = frames.pop("views")
    ours, written = _time(Tables(frames), views, ours=True)
    theirs, expected = _time(Tables(frames), views, ours=False)
    if written != expected:
        raise AssertionError(f"The two graphs differ: {written} and {expected}")
    note = f"{len(views):,} views from a CSV file, checks included"
    return [
        row("Load the views", size, ours["views"], PEER, theirs["views"], 2 if size == "M" else None, note),
        row("Load the same views again", size, ours["again"], PEER, theirs["again"]),
        row("Load and link the catalogue", size, ours["catalogue"], None, None, note="on a new server"),
        row("Link with another threshold", size, ours["link"], None, None),
        row("Export to CSV", size, ours["export"], None, None),
    ]


if __name__ == "__main__":
    for line in measure(sys.argv[1]):
        print(line)
