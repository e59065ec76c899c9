"""Each node's few strongest links, as two rectangular arrays that a batch can index at once."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array


class Links(NamedTuple):
    """Rows are stops. A row with fewer links is filled with links of no strength, to just past the works."""

    ends: np.ndarray
    strengths: np.ndarray

    def matrix(self, works: int) -> csr_array:
        starts, slots = self.strengths.nonzero()
        links = self.strengths[starts, slots], (starts, self.ends[starts, slots])
        return csr_array(links, shape=(len(self.ends), works))


def strongest(matrix: csr_array, most: int, rows: int) -> Links:
    """The `most` greatest entries of each row, none negative, in a table of `rows` rows."""
    matrix = csr_array(matrix)
    sizes = np.diff(matrix.indptr)
    starts = np.repeat(np.arange(len(sizes)), sizes)
    values = matrix.data.astype(np.float32)
    # The bits of a positive float rise with its value, so one sort orders by row and then by strength.
    order = np.argsort((starts << 32) - values.view(np.int32))
    slots = np.arange(len(order)) - matrix.indptr[starts]
    kept = slots < most
    starts, slots, order = starts[kept], slots[kept], order[kept]
    links = Links(np.full((rows, most), matrix.shape[1], np.int32), np.zeros((rows, most), np.float32))
    links.ends[starts, slots], links.strengths[starts, slots] = matrix.indices[order], values[order]
    return links


def shares(matrix: csr_array, doubt: float = 1e-9) -> csr_array:
    """One step of a walk: each row over its sum. `doubt` joins the sum, so that little evidence leads nowhere."""
    matrix = csr_array(matrix)
    scale = (1 / (matrix.sum(axis=1) + doubt)).astype(np.float32).repeat(np.diff(matrix.indptr))
    return csr_array((matrix.data * scale, matrix.indices, matrix.indptr), shape=matrix.shape)
