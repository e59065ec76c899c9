"""Sequential rules (Ludewig and Jannach, 2018): what visitors went on to see, the sooner the stronger."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from enfilade.methods.links import Links
from enfilade.methods.scorer import Scorer
from enfilade.methods.shared import quotient
from enfilade.museum import Museum
from enfilade.query import Mode

GRID: dict[str, tuple] = {"decay": (1.0, 2.0, 3.0), "recency": (0.01, 0.1, 0.3, 0.5)}


def fit(museum: Museum, mode: Mode, reach: int = 10, decay: float = 2.0, recency: float = 0.1) -> Scorer:
    """A work first viewed n stops after another, up to `reach`, adds n ** -decay to the rule between them."""
    timed, works = museum.views[np.isfinite(museum.views.time)], len(museum.works)
    _, first = np.unique(timed.visitor.astype(np.int64) * works + timed.work, return_index=True)
    stops = timed[np.sort(first)]
    rules = csr_array((works, works))
    for gap in range(1, reach + 1):
        same = stops.visitor[gap:] == stops.visitor[:-gap]
        pairs = stops.work[:-gap][same], stops.work[gap:][same]
        rules += csr_array((np.full(same.sum(), float(gap) ** -decay), pairs), shape=rules.shape)
    shares = (diags_array(quotient(1, rules.sum(axis=1))) @ rules).tocsr()
    return Links(shares, mode, recency, "Visitors often go on to this")
