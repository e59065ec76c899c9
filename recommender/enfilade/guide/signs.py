"""The sheet of QR codes: one HTML file that needs nothing else."""

import re
from urllib.parse import quote

import segno
from jinja2 import Environment, PackageLoader

from enfilade.guide.public import Place
from enfilade.museum import Museum
from enfilade.tours.building import floor_name
from enfilade.tours.plan import floors
from enfilade_cypher.errors import EnfiladeError

_ORIGIN = re.compile(r"https?://([\w.-]{1,253}|\[[0-9a-f:]+\])(:\d{1,5})?/?", re.IGNORECASE)


def sheet(museum: Museum, address: str | None, places: list[Place], *, general: bool) -> str:
    """Cards go by floor and room, as someone would walk to put them up. A `general` one names no position."""
    if not address:
        raise EnfiladeError(
            "The codes need the address at which phones reach the guide. "
            "Give --address, or set ENFILADE_PUBLIC_URL or the setting public_url."
        )
    if not _ORIGIN.fullmatch(address):
        raise EnfiladeError(
            f"The address must be like https://guide.example.org, with no path: not {address!r}."
        )
    address, order = address.rstrip("/"), floors(museum)
    french = museum.settings.get("language") == "french"
    cards = [{"name": "Bienvenue" if french else "Welcome", "code": _code(f"{address}/")}] if general else []
    for place in sorted(places, key=lambda one: (order.index(one.floor or ""), one.room or "", one.name)):
        cards.append(
            {
                "name": place.name,
                "code": _code(f"{address}/?at={quote(place.id, safe='')}"),
                "where": " · ".join(filter(None, [floor_name(museum, place.floor or ""), place.id])),
            }
        )
    template = Environment(loader=PackageLoader("enfilade"), autoescape=True).get_template("signs.html")
    return template.render(
        museum=museum.settings.get("name", ""), cards=cards, french=french, host=address.partition("//")[2]
    )


def _code(address: str) -> str:
    try:
        return segno.make_qr(address, error="m").svg_data_uri(omitsize=True, light="#fff")
    except segno.DataOverflowError:
        raise EnfiladeError(f"This address is too long for a QR code: {address[:80]}…") from None
