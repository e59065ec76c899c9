"""Linked Art objects as rows of a wide export. The JSON is read as it stands: no context is fetched."""

from collections.abc import Iterator
from typing import Any

Node = dict[str, Any]

# Getty AAT concepts, by the last part of their address.
PRIMARY_NAME, ACCESSION_NUMBER, DESCRIPTION = "300404670", "300312355", "300435416"
TEXTS = {DESCRIPTION, "300080091", "300411780", "300048722"}
MATERIALS, ARTWORK = "300435429", "300133025"
OBJECTS = ("HumanMadeObject", "ManMadeObject")


def nodes(node: Node, *keys: str) -> list[Node]:
    values = (node.get(key) for key in keys)
    return [
        one
        for value in values
        for one in (value if isinstance(value, list) else [value])
        if isinstance(one, dict)
    ]


def text(node: Node, *keys: str) -> str | None:
    return next((node[key] for key in keys if isinstance(node.get(key), str) and node[key].strip()), None)


def concepts(node: Node) -> set[str]:
    kinds = nodes(node, "classified_as")
    kinds += [same for kind in kinds for same in nodes(kind, "equivalent")]
    return {(text(kind, "id") or "").replace(":", "/").rsplit("/")[-1] for kind in kinds}


def contents(node: Node, kind: str, preferred: str) -> list[str]:
    """Its names or identifiers, the preferred sort first."""
    found = [one for one in nodes(node, "identified_by") if one.get("type") == kind]
    found.sort(key=lambda one: preferred not in concepts(one))
    return [content for one in found if (content := text(one, "content"))]


def name(node: Node) -> str | None:
    return next(iter(contents(node, "Name", PRIMARY_NAME)), None) or text(node, "_label", "label")


def is_linked_art(record: Any) -> bool:
    return isinstance(record, dict) and (
        "linked.art" in str(record.get("@context")) or record.get("type") in OBJECTS
    )


class Graph:
    """The records that were given. A reference to another of them is followed."""

    def __init__(self, records: list[Node]) -> None:
        self.records = {key: record for record in records if (key := text(record, "id"))}

    def linked(self, node: Node, *keys: str) -> list[Node]:
        return [one | self.records.get(text(one, "id") or "", {}) for one in nodes(node, *keys)]

    def names(self, owners: list[Node], *keys: str) -> list[str]:
        found = (name(one) for owner in owners for one in self.linked(owner, *keys))
        return list(dict.fromkeys(filter(None, found)))

    def places(self, work: Node) -> Iterator[str]:
        """The room, and then what it is part of."""
        within = self.linked(work, "current_location")
        for _ in range(3):
            if within and (place := name(within[0]) or text(within[0], "id")):
                yield place
                within = self.linked(within[0], "part_of")

    def row(self, work: Node) -> dict[str, Any]:
        statements, making = nodes(work, "referred_to_by", "subject_of"), nodes(work, "produced_by")
        shown = self.linked(work, "shows")
        kinds = [kind for kind in nodes(work, "classified_as") if ARTWORK not in str(kind.get("id"))]
        images = [
            one for picture in nodes(work, "representation") for one in nodes(picture, "digitally_shown_by")
        ]
        addresses = [point for image in images for point in nodes(image, "access_point")]

        def said(wanted: set[str]) -> list[str]:
            chosen = (
                one for one in statements if concepts(one) & wanted or (wanted is TEXTS and not concepts(one))
            )
            return [content for one in chosen if (content := text(one, "content"))]

        makers = self.names(
            [*making, *(part for one in making for part in nodes(one, "part"))], "carried_out_by"
        )
        subjects = self.names([work, *shown], "about", "represents_instance_of_type", "represents")
        numbers = [one for one in nodes(work, "identified_by") if ACCESSION_NUMBER in concepts(one)]
        accession = next(filter(None, (text(number, "content") for number in numbers)), None)
        return {
            "id": accession or text(work, "id") or next(iter(contents(work, "Identifier", "")), None),
            "title": name(work),
            "text": "\n\n".join(said(TEXTS)),
            "themes": self.names([{"kinds": kinds}], "kinds") + subjects,
            **dict(zip(("room", "floor", "building"), self.places(work), strict=False)),
            "image": next((text(address, "id") for address in addresses), None),
            "artist": "; ".join(makers),
            "date": "; ".join(self.names(making, "timespan")),
            "medium": "; ".join(said({MATERIALS}) or self.names([work], "made_of")),
            "uri": text(work, "id"),
        }


def linked_art_rows(records: dict[str, Node]) -> dict[str, dict[str, Any]]:
    graph = Graph(list(records.values()))
    return {place: graph.row(record) for place, record in records.items() if record.get("type") in OBJECTS}
