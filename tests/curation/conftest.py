import pytest

from enfilade_loader.files import read
from tests.support.browser import chromium, new_page  # noqa: F401

ODD = """=1+1 <svg onload=alert(1)> '}) DETACH DELETE work //"""

FILES = {
    "presentations": f"""id,title,text,position,themes,label
anchor,Iron anchor,An iron anchor from a sunken ship,quay,Sea,1
hull,Ship hull,The oak hull of a sunken ship,quay,Sea,2
kettle,Iron kettle,An iron kettle for tea,kitchen,Home,3
ladle,Ladle,Silver ladle for soup,kitchen,Home,4
odd,{ODD},Puzzling fragment,attic,Home,5
stray,Meteorite,Fell from above,,,6
""",
    "positions": "id,name,x,y\nquay,The Quay,0,0\nkitchen,The Kitchen,30,0\nattic,The Attic,30,30\n",
    "walkways": "from,to\nquay,kitchen\nkitchen,attic\nquay,attic\n",
    "views": "visitor,presentation,rating,time\n"
    + "".join(
        f"v{n},anchor,5,2026-03-0{n}T10:00:00Z\nv{n},kettle,,2026-03-0{n}T10:10:00Z\n" for n in range(1, 7)
    )
    + "v1,hull,2,2026-03-01T10:05:00Z\n",
}


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """Six works. A shared word, iron, wrongly links the anchor to the kettle."""
    folder = tmp_path_factory.mktemp("museum")
    for table, text in FILES.items():
        (folder / f"{table}.csv").write_text(text)
    return folder


@pytest.fixture
def small(guide_to, folder):
    return guide_to("curated", lambda: read(folder))


@pytest.fixture
def links(cypher):
    return lambda: {
        (row["a"], row["b"]) for row in cypher("MATCH (a)-[:SIMILAR_TO]->(b) RETURN a.id AS a, b.id AS b")
    }
