"""RP3beta (Paudel and others, 2016): a walk from work to visitor to work, discounted by where it ends.

Each step's probability is raised to `alpha`, and the result divided by the end's viewers to the power `beta`.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array, vstack

from enfilade.methods.links import Links
from enfilade.methods.scorer import Scorer
from enfilade.methods.shared import CELLS, interest, quotient, rows_of
from enfilade.museum import Museum
from enfilade.query import Mode
from enfilade.walk.restart import RECENCY

GRID: dict[str, tuple] = {"alpha": (0.5, 1.0), "beta": (0.0, 0.3, 0.6), "recency": (0.2, 0.5)}


def fit(
    museum: Museum,
    mode: Mode,
    alpha: float = 1.0,
    beta: float = 0.3,
    neighbours: int = 500,
    recency: float = RECENCY,
) -> Scorer:
    viewed, works = interest(museum.ratings, mode), len(museum.works)
    per_work, per_visitor = quotient(1, viewed.sum(axis=0)), quotient(1, viewed.sum(axis=1))
    out = (diags_array(per_work**alpha) @ viewed.T).tocsr()
    back = (diags_array(per_visitor**alpha) @ viewed @ diags_array(per_work**beta)).tocsr()
    blocks, step = [csr_array((0, works))], max(1, CELLS // max(works, 1))
    for start in range(0, works, step):
        block = out[start : start + step] @ back
        block.data[block.indices == start + rows_of(block)] = 0
        for row in np.flatnonzero(np.diff(block.indptr) > neighbours):
            values = block.data[block.indptr[row] : block.indptr[row + 1]]
            values[values < np.partition(values, -neighbours)[-neighbours]] = 0
        block.eliminate_zeros()
        blocks.append(block.copy())  # lets go of the room that the zeros took
    return Links(vstack(blocks, format="csr"), mode, recency, "Visitors who saw what you did also saw this")
