"""Where a visitor may go today, and what stands in the way where they may not."""

import numpy as np

from enfilade.museum import Museum
from enfilade.tours.paths import Network, Paths, Rules
from enfilade.tours.shapes import TourRequest
from enfilade_cypher.errors import EnfiladeError, UnknownId


def rules_of(museum: Museum, request: TourRequest) -> Rules:
    today, needs = museum.availability(), _tickets(museum)
    for ticket in request.tickets:
        if ticket not in needs.values():
            raise UnknownId("ticket", ticket, needs.values())
    shut = {position for position, ticket in needs.items() if ticket not in request.tickets}
    shut.update(np.flatnonzero(~today.open).tolist())
    return Rules(request.step_free, tuple(sorted(shut)), today.closed_walkways)


def check_access(museum: Museum, paths: Paths, rules: Rules, anchors: list[tuple[int, str]]) -> None:
    """Raise unless one walk can join these places, each of which comes with its name."""
    if rules.step_free and not paths.building.vouches:
        raise EnfiladeError(
            "The museum has not said which ways are step-free, so no such route can be promised. Ask the staff, "
            "or plan without step-free. Staff can set `step_free` on walkways or on whole floors."
        )
    for anchor in anchors:
        if not _joined(paths.network(museum, rules), anchors[0][0], anchor[0]):
            raise EnfiladeError(_obstacle(museum, paths, rules, anchors[0], anchor))


def _tickets(museum: Museum) -> dict[int, str]:
    return {
        number: str(row["ticket"]) for number, row in enumerate(museum.positions.rows) if row.get("ticket")
    }


def _joined(network: Network, start: int, end: int) -> bool:
    return bool(network.part[start] == network.part[end] >= 0)


def _obstacle(
    museum: Museum, paths: Paths, rules: Rules, start: tuple[int, str], end: tuple[int, str]
) -> str:
    """Why there is no way between two named places, found by lifting one rule after another."""
    closed = tuple(np.flatnonzero(~museum.availability().open).tolist())
    if paths.building.position[end[0]] in closed:
        return f"{end[1]} is closed. Choose another position."
    way = f"to {end[1]}" if start == end else f"from {start[1]} to {end[1]}"
    ticketed = paths.network(museum, rules._replace(shut=closed))
    if _joined(ticketed, start[0], end[0]):
        position, needs = paths.building.position, _tickets(museum)
        nodes = [start[0], *(step.end for step in ticketed.walk(start[0], end[0]))]
        passed = {int(position[node]) for node in nodes if node < len(position)}.intersection(rules.shut)
        names = " and ".join(
            sorted({repr(needs[number]) for number in passed or set(rules.shut) - set(closed)})
        )
        return f"The way {way} needs the ticket {names}. Add it to `tickets`."
    if _joined(paths.network(museum, rules._replace(step_free=False, shut=closed)), start[0], end[0]):
        return f"No way {way} is known to be step-free. Choose another, or plan without step-free."
    if _joined(paths.network(museum, Rules()), start[0], end[0]):
        return f"Every way {way} is closed for now. Choose another, or come back when it opens."
    return f"The museum's plan has no way {way}. Choose another, or have staff add a walkway."
