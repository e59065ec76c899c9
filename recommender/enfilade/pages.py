"""Reports as one HTML file that needs nothing else: text, tables and SVG plots."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from io import StringIO
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

#: Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"]

_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "enfilade",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "grid.color": "#ebebeb",
    "legend.frameon": False,
}


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    rows: Sequence[Mapping[str, Any]] = ()  # a table, headed by the keys
    plots: Sequence[str] = ()  # SVG, which is trusted; everything else is escaped


def page(title: str, lead: str, sections: Sequence[Section]) -> str:
    """A whole report. `lead` is what a reader should take from it."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("enfilade"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters.update(cell=cell, columns=columns, numbers=_numbers)
    return environment.get_template("report.html").render(title=title, lead=lead, sections=sections)


def columns(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _numbers(rows: Sequence[Mapping[str, Any]]) -> set[str]:
    return {name for row in rows for name, value in row.items() if isinstance(value, int | float)}


def cell(value: Any) -> str:
    """A value as a table shows it.

    >>> [cell(value) for value in (0.25, 12.34, 12000, None, True, ["a", "b"])]
    ['0.250', '12.3', '12,000', '', 'yes', 'a, b']
    """
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return (
            f"{value:,.{0 if isinstance(value, int) or abs(value) >= 100 else 1 if abs(value) >= 10 else 3}f}"
        )
    if isinstance(value, list | tuple):
        return ", ".join(map(cell, value))
    return "" if value is None else str(value)


def plot(draw: Callable[["Axes"], object], width: float = 6.4, height: float = 3.4, **labels: Any) -> str:
    """SVG of what `draw` puts on matplotlib axes. `labels` are their `title`, `xlabel`, `xscale` and so on."""
    import warnings

    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.rcsetup import cycler

    looks = cycler(linestyle=["-", "--", ":"]) * cycler(color=COLOURS)
    with rc_context(_STYLE | {"axes.prop_cycle": looks}), warnings.catch_warnings(), StringIO() as text:
        warnings.filterwarnings("ignore", "Glyph")  # the reader's fonts draw the text, not matplotlib's
        figure = Figure((width, height), layout="constrained")
        axes = figure.subplots()
        draw(axes)
        axes.set(**labels)
        if axes.get_legend_handles_labels()[0]:
            figure.legend(loc="outside right center")
        figure.savefig(text, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
        return "<svg" + text.getvalue().partition("<svg")[2]


def lines(series: Mapping[str, Mapping[Any, float]], **options: Any) -> str:
    """One named line for each mapping from x to y, with a tick at every x. The options are `plot`'s."""

    def draw(axes: "Axes") -> None:
        for name, points in series.items():
            axes.plot(list(points), list(points.values()), marker="o", markersize=3, label=name)
        axes.set_xscale(options.get("xscale", "linear"))
        ticks = sorted({x for points in series.values() for x in points})
        axes.set_xticks(ticks, map(str, ticks))
        axes.minorticks_off()

    return plot(draw, **{name: value for name, value in options.items() if name != "xscale"})


def bars(
    names: Sequence[str],
    values: Sequence[float],
    intervals: Sequence[tuple[float, float]] | None = None,
    **options: Any,
) -> str:
    """Horizontal bars, the first at the top, each with its interval. The options are `plot`'s."""

    def draw(axes: "Axes") -> None:
        axes.barh(range(len(names)), values, 0.7, tick_label=names)
        if intervals:
            axes.hlines(range(len(names)), *zip(*intervals, strict=True), color="#222222")
        axes.invert_yaxis()
        axes.grid(False, axis="y")

    return plot(draw, **{"height": 0.9 + 0.22 * len(names)} | options)
