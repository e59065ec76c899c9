"""Linked Art and LIDO."""

import json

import pytest

from enfilade_cypher.errors import EnfiladeError
from enfilade_loader.files import propose, read


def aat(number):
    return [{"id": f"http://vocab.getty.edu/aat/{number}", "type": "Type"}]


def linked_art(number, **more):
    return {
        "@context": "https://linked.art/ns/v1/linked-art.json",
        "id": f"https://museum.example/object/{number}",
        "type": "HumanMadeObject",
        "_label": "For developers",
        "identified_by": [
            {"type": "Name", "content": "Seabird"},
            {"type": "Name", "content": "Tern", "classified_as": aat(300404670)},
            {"type": "Identifier", "content": number, "classified_as": aat(300312355)},
        ],
        "classified_as": [{"id": "https://museum.example/type/1", "_label": "Painting"}],
        "referred_to_by": [
            {"type": "LinguisticObject", "content": "A <i>small</i> bird.", "classified_as": aat(300435416)},
            {"type": "LinguisticObject", "content": "Gift of Ben", "classified_as": aat(300026687)},
        ],
        "shows": [{"type": "VisualItem", "about": [{"_label": "Sea"}]}],
        "produced_by": {"part": [{"carried_out_by": [{"type": "Person", "_label": "Ana"}]}]},
    } | more


def lido(number, location=""):
    return f"""<l:lido><l:lidoRecID>record-{number}</l:lidoRecID><l:descriptiveMetadata xml:lang="en">
    <l:objectClassificationWrap><l:objectWorkType><l:term>Painting</l:term></l:objectWorkType></l:objectClassificationWrap>
    <l:objectIdentificationWrap><l:titleWrap><l:titleSet><l:appellationValue>Seabird</l:appellationValue>
    <l:appellationValue l:pref="preferred">Tern</l:appellationValue></l:titleSet></l:titleWrap>
    <l:repositoryWrap><l:repositorySet><l:workID>{number}</l:workID>{location}</l:repositorySet></l:repositoryWrap>
    <l:objectDescriptionSet><l:descriptiveNoteValue>A small bird.</l:descriptiveNoteValue></l:objectDescriptionSet>
    </l:objectIdentificationWrap><l:event><l:eventType><l:term>Production</l:term></l:eventType><l:eventActor>
    <l:displayActorInRole>Ana</l:displayActorInRole></l:eventActor></l:event>
    <l:event><l:eventType><l:term>Acquisition</l:term></l:eventType><l:eventActor>
    <l:displayActorInRole>Ben</l:displayActorInRole></l:eventActor></l:event>
    <l:subject><l:subjectConcept><l:term>Sea</l:term></l:subjectConcept></l:subject>
    </l:descriptiveMetadata></l:lido>"""


def wrapped(*records):
    return f'<l:lidoWrap xmlns:l="http://www.lido-schema.org">{"".join(records)}</l:lidoWrap>'


def check(path):
    assert propose(path) is None
    works = read(path).frames["presentations"].sort("id")
    assert works.select("id", "title", "text", "themes", "position", "on_view", "artist").rows() == [
        ("54.3", "Tern", "A small bird.", ["Painting", "Sea"], "First floor / Lobby", True, "Ana"),
        ("54.30", "Tern", "A small bird.", ["Painting", "Sea"], None, False, "Ana"),
    ]


def test_linked_art_is_read_from_a_folder_or_a_file_following_local_references(put):
    place = {"id": "https://museum.example/place/1", "type": "Place"}
    records = [
        linked_art("54.3", current_location=place),
        linked_art("54.30"),
        place
        | {
            "@context": "https://linked.art/ns/v1/linked-art.json",
            "_label": "Lobby",
            "part_of": [{"_label": "First floor"}],
        },
    ]
    paths = [put(f"objects/{number}.json", json.dumps(record)) for number, record in enumerate(records)]
    check(paths[0].parent)
    check(put("all.json", json.dumps({"@graph": records})))
    check(put("all.jsonl", "\n".join(map(json.dumps, records))))


def test_lido_is_read_from_a_folder_or_a_file(put):
    name = "<l:namePlaceSet><l:appellationValue>{}</l:appellationValue></l:namePlaceSet>".format
    floor = f"<l:partOfPlace>{name('First floor')}</l:partOfPlace>"
    location = f"<l:repositoryLocation>{name('Lobby')}{floor}</l:repositoryLocation>"
    records = [lido("54.3", location), lido("54.30")]
    check(put("all.xml", wrapped(*records).encode("utf-16")))
    put("objects/a.xml", wrapped(records[0]))
    check(put("objects/b.xml", wrapped(records[1])).parent)


def test_one_number_in_two_files_names_both(put):
    put("a.xml", wrapped(lido("1")))
    with pytest.raises(EnfiladeError, match=r"b.xml, record 1, column 'id': '1' is already the id on a.xml"):
        read(put("b.xml", wrapped(lido("1"))).parent)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE a [<!ENTITY e "x">]>' + wrapped(lido("&e;")), "entities"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "beside.txt">]>' + wrapped(lido("&e;")), "entities"),
        ("<a>" * 100, "limit of 64 levels"),
        ("<a>\n</b>", "not well-formed XML.*line 2"),
        ("<a/>", "no Linked Art or LIDO object"),
    ],
    ids=["internal entity", "external entity", "nesting", "broken", "not LIDO"],
)
def test_unsafe_or_broken_xml_is_refused(put, content, message):
    with pytest.raises(EnfiladeError, match=message):
        read(put("a.xml", content))
