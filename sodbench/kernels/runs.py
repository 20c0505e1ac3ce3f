"""An image as its horizontal runs of one value.

A mask has a few runs in each row, so regions, sums and resampling cost little once the runs are
found. Finding them needs no numba.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sodbench.kernels import Bools, Bytes

Table = NDArray[np.int32]


class Runs(NamedTuple):
    """`table` holds the row, start, stop and value of each run that is not 0, in reading order."""

    shape: tuple[int, int]
    table: Table

    @property
    def lengths(self) -> NDArray[np.int32]:
        return self.table[:, 2] - self.table[:, 1]

    @property
    def values(self) -> NDArray[np.int32]:
        return self.table[:, 3]

    @property
    def box(self) -> tuple[int, int, int, int]:
        """Top, bottom, left and right, as slices take them. There must be a run."""
        rows, starts, stops, _ = self.table.T
        return int(rows[0]), int(rows[-1]) + 1, int(starts.min()), int(stops.max())

    def only(self, chosen: Bools) -> "Runs":
        return Runs(self.shape, self.table[chosen])

    def painted(self) -> Bytes:
        """An image that is 255 on the runs, and 0 elsewhere."""
        height, width = self.shape
        edges = (self.table[:, :1] * width + self.table[:, 1:3]).ravel()
        lengths = np.diff(edges, prepend=0, append=height * width)
        levels = np.resize(np.array([0, 255], np.uint8), len(lengths))
        return np.repeat(levels, lengths).reshape(self.shape)


def find_runs(image: NDArray[Any]) -> Runs:
    height, width = image.shape
    flat = image.ravel()
    begins = np.empty(flat.size + 1, np.bool_)
    np.not_equal(flat[1:], flat[:-1], out=begins[1:-1])
    begins[::width] = True
    edges = np.flatnonzero(begins)
    kept = np.flatnonzero(flat[edges[:-1]])
    first = edges[kept]
    table = np.empty((len(kept), 4), np.int32)
    table[:, 0] = rows = first // width
    table[:, 1] = first - rows * width
    table[:, 2] = edges[kept + 1] - rows * width
    table[:, 3] = flat[first]
    return Runs((height, width), table)
