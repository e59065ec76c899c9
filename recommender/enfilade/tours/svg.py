"""SVG as text. Style is in attributes, so a drawing keeps its look inside a page that forbids inline styles."""

import re
from collections.abc import Iterable, Sequence
from html import escape

INK, SOFT, FAINT, PAPER, ROUTE = "#26221e", "#6b635a", "#cfc7bb", "#fbf9f5", "#a3271f"
FONT = "system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif"
#: The mean width of a letter, as a share of the font's size.
LETTER = 0.56

Box = tuple[float, float, float, float]  # left, top, width, height

_UNWRITABLE = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


def plain(text: object) -> str:
    return escape(_UNWRITABLE.sub(" ", str(text)))


def tag(name: str, *inner: str, **attributes: object) -> str:
    """An element around markup. An attribute's underscores become hyphens, and None leaves it out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{round(value, 3) if isinstance(value, float) else plain(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(inner)}</{name}>" if inner else f"<{name}{written}/>"


def label(text: str, x: float, y: float, size: float, **attributes: object) -> str:
    """Text whose middle is at height y. It is scaled, as browsers space letters badly at a size of one metre."""
    place = f"translate({x:.3f} {y:.3f}) scale({size / 12:.5f})"
    return tag("text", plain(text), transform=place, y=4.2, font_size=12, **attributes)


def path(lines: Iterable[Iterable[Sequence[float]]], colour: str, width: float, **attributes: object) -> str:
    moves = "".join("M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in line) for line in lines)
    return tag("path", d=moves, fill="none", stroke=colour, stroke_width=width, **attributes) if moves else ""


def view_box(box: Box) -> str:
    return " ".join(f"{side:.3f}" for side in box)


def document(box: Box, title: str, description: str, *inner: str) -> str:
    left, top, width, height = box
    return tag(
        "svg",
        tag("title", plain(title)),
        tag("desc", plain(description)),
        tag("rect", x=left, y=top, width=width, height=height, fill=PAPER, class_="paper"),
        *inner,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=view_box(box),
        role="img",
        font_family=FONT,
        fill=INK,
        stroke_linecap="round",
        stroke_linejoin="round",
    )
