"""LIDO records as rows of a wide export. A file that declares entities is refused."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.files.limits import NESTING, TABLE_BYTES, contents, too_deep

MAKING = ("lido00007", "lido00012", "produ", "creat", "créat", "herstell", "vervaardig")


def lido_rows(path: Path) -> Iterator[dict[str, Any]]:
    """Records are found at any depth, so that a harvest may stay in its OAI-PMH envelope."""
    depth = 0
    try:
        for event, element in iterparse(BytesIO(contents(path, TABLE_BYTES)), ("start", "end")):
            if (depth := depth + (1 if event == "start" else -1)) > NESTING:
                raise too_deep(path)
            if event == "end":
                element.tag = local(element.tag)
                if element.tag == "lido":
                    yield row(element)
                    element.clear()
    except DefusedXmlException:
        raise EnfiladeError(
            f"{path.name} declares XML entities, which are never resolved. Remove them."
        ) from None
    except (ParseError, LookupError, ValueError) as error:
        raise EnfiladeError(f"{path.name} is not well-formed XML: {error}.") from None


def local(name: str) -> str:
    return name.rpartition("}")[2]


def marked(element: Element, attribute: str, *words: str) -> bool:
    values = (value.lower() for name, value in element.items() if local(name) == attribute)
    return any(word in value for value in values for word in words)


def texts(element: Element, *paths: str) -> list[str]:
    """The distinct texts at these paths, the preferred ones first."""
    found = [one for path in paths for one in element.iterfind(f".//{path}")]
    found.sort(key=lambda one: not marked(one, "pref", "preferred", "lido00169"))
    return list(dict.fromkeys(text for one in found if (text := "".join(one.itertext()).strip())))


def first(element: Element, *paths: str) -> str | None:
    return next((text for path in paths for text in texts(element, path)), None)


def each(element: Element, path: str, *inner: str) -> list[str]:
    """One text for each element at the path: its others are translations or variants."""
    return list(dict.fromkeys(filter(None, (first(one, *inner) for one in element.iterfind(f".//{path}")))))


def row(record: Element) -> dict[str, Any]:
    # A record repeats its description for each language. The first is the museum's own.
    described = next(record.iterfind("descriptiveMetadata"), record)
    held = [one for one in described.iter("repositorySet") if not marked(one, "type", "former", "lido01019")]
    place, places = next((one for keeper in held for one in keeper.iter("repositoryLocation")), None), []
    while place is not None:
        places.append(next((first(one, "appellationValue") for one in place.iterfind("namePlaceSet")), None))
        place = place.find("partOfPlace")
    events = [one for one in described.iter("event") if is_making(one)]
    titles = sorted(
        described.iter("titleSet"), key=lambda one: not marked(one, "pref", "preferred", "lido00169")
    )
    return {
        "id": next((number for keeper in held for number in texts(keeper, "workID")), None)
        or first(record, "recordID", "lidoRecID"),
        "title": next(filter(None, (first(title, "appellationValue") for title in titles)), None),
        "text": "\n\n".join(each(described, "objectDescriptionSet", "descriptiveNoteValue")),
        "themes": [
            term
            for path in ("objectWorkType", "classification", "subjectConcept")
            for term in each(described, path, "term", "prefLabel")
        ],
        **dict(zip(("room", "floor", "building"), places, strict=False)),
        "image": first(record, "resourceRepresentation/linkResource"),
        "artist": "; ".join(
            name
            for event in events
            for name in each(event, "eventActor", "nameActorSet/appellationValue", "displayActorInRole")
        ),
        "date": next(
            filter(None, (first(event, "eventDate/displayDate", "earliestDate") for event in events)), None
        ),
        "medium": "; ".join(text for event in events for text in texts(event, "displayMaterialsTech")),
    }


def is_making(event: Element) -> bool:
    kind = " ".join(texts(event, "eventType")).lower()
    return not kind or any(word in kind for word in MAKING)
