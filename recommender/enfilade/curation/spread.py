"""How evenly the guide's suggestions fall on the collection."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from enfilade.curation.attendance import Attendance
from enfilade.curation.traffic import FEWEST
from enfilade.museum import Row
from enfilade.pages import Section, plot
from enfilade.query import Answer

TITLE = "How evenly suggestions spread"
#: The lists asked for, and their length.
LISTS, LENGTH = 1000, 10


def spread(came: Attendance, recommend: Callable[[list[Row]], list[Answer]]) -> Section:
    """Ask for lists for the period's visitors or, without any, for imagined ones who each liked one work."""
    museum, random = came.museum, np.random.default_rng(0)
    offered = np.flatnonzero(museum.availability().offered)
    if len(offered) <= LENGTH:
        return Section(TITLE, "There are so few works on view that one list holds them all.")
    if came.measured:
        asked: list[Row] = [
            {"visitor": museum.visitors[one]} for one in random.permutation(came.visitors)[:LISTS]
        ]
        whom = f"{len(asked):,} of these visitors"
    else:
        works = random.permutation(offered)[:LISTS]
        asked = [{"views": [{"presentation": museum.works.ids[work], "rating": 5}]} for work in works]
        whom = f"{len(asked):,} imagined visitors, who each liked a different work"
    answers = recommend([keys | {"top": LENGTH} for keys in asked])
    listed = np.array([museum.works.index[item.id] for answer in answers for item in answer.items], int)
    if not len(listed):
        return Section(TITLE, "These visitors have seen everything, so there is nothing to suggest.")

    # Even a lottery is uneven over so few lists, so it is the fair yardstick.
    counts = {
        "The guide's suggestions": np.bincount(listed, minlength=len(museum.works))[offered],
        "As many drawn by lottery": np.bincount(
            random.integers(len(offered), size=len(listed)), None, len(offered)
        ),
    }
    if (came.seen[offered] >= FEWEST).any():
        counts["What visitors viewed"] = came.seen[offered]
    shares = {name: np.r_[0, np.cumsum(np.sort(count)[::-1]) / count.sum()] for name, count in counts.items()}
    rows = [
        {
            "What is counted": name,
            "Works reached": f"{np.mean(count > 0):.0%}",
            "Share that goes to the top tenth of works": f"{shares[name][round(len(offered) / 10)]:.0%}",
        }
        for name, count in counts.items()
    ]

    def draw(axes: Axes) -> None:
        steps = np.linspace(0, 1, 101)
        for name, share in shares.items():
            axes.plot(100 * steps, 100 * np.interp(steps, np.linspace(0, 1, len(share)), share), label=name)

    return Section(
        TITLE,
        f"What the guide would suggest today, {LENGTH} works each, to {whom}. These are not the lists that were "
        "shown. The straighter a line, the more evenly attention is shared.",
        rows,
        [plot(draw, 7, 3, xlabel="% of works on view, the most favoured first", ylabel="% of attention")],
    )
