"""Between the graph and Python: reading the snapshot, following new views, and writing scores back."""

import neo4j

from benchmarks.harness import Row, guide, median_seconds, row, seconds
from enfilade.guide.models import Choice, fit
from enfilade.guide.visiting import Event
from enfilade.methods.gds import inside_neo4j
from enfilade.store.snapshot import current

ROWS = """
MATCH (visitor:Visitor)-[view:VIEWED]->(work:Presentation)
RETURN visitor.id, visitor.party, work.id, view.rating, view.time, view.seconds, view.order
"""


def measure(size: str) -> list[Row]:
    held = guide(size)
    database, museum, at_m = held.database, held.museum, size == "M"
    ours = median_seconds(lambda _: current(database, None), range(1 if size == "L" else 3))
    found = database.credentials
    with (
        neo4j.GraphDatabase.driver(found.uri, auth=(found.username, found.password)) as driver,
        driver.session() as session,
    ):
        theirs = None if size == "L" else seconds(lambda: sum(1 for _ in session.run(ROWS)))
    note = "the peer reads only the views, with the same properties"
    rows = [
        row(
            "Graph to snapshot",
            size,
            ours,
            theirs and "rows from the driver",
            theirs,
            20 if at_m else None,
            note,
        )
    ]

    snapshot = current(database, None)
    for visitors in (1, 10, 100):
        for _ in range(visitors):
            token = held.new_visitor().token
            for number, work in enumerate(museum.works.ids[:5]):
                held.record(token, Event(str(number), work))
        following = median_seconds(lambda _: current(database, snapshot), range(3))
        snapshot = current(database, snapshot)
        if visitors > 1:
            rows.append(
                row(f"Snapshot after {5 * visitors} new views", size, following, "our whole reading", ours)
            )
    if size == "L":
        return rows

    walk = fit(museum, Choice("unified-graph", "general"))
    with inside_neo4j(database, held.home, walk) as projected:
        ratings = museum.ratings
        visits = [
            tuple(projected.numbers[work] for work in ratings[[number]].indices) for number in range(15)
        ]
        each = median_seconds(lambda sources: projected._page_rank(sources, 7), visits)
    note = (
        "reasons and replacing the old scores included; the peer is timed on 15 visitors, and writes nothing"
    )
    held.score(method="popularity")
    for method in ("unified-graph", "learned-walk"):
        ours, theirs = seconds(lambda: held.score(method=method)), each * len(museum.visitors)
        rows.append(
            row(
                f"`score`, {method}",
                size,
                ours,
                "a GDS call per visitor",
                theirs,
                500 if at_m else None,
                note,
            )
        )
    return rows
