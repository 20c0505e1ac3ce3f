"""Sums of a method's maps, each brought to one size, on all cores."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sodbench.errors import FileError, InputError, raise_together
from sodbench.inputs.files import File
from sodbench.inputs.predictions import Levels, levels_for, read_prediction
from sodbench.pairing.probing import probe_peak
from sodbench.parallel import run_tasks
from sodbench.protocols import PROTOCOLS

Floats = NDArray[np.float64]

_AS_STORED = PROTOCOLS["vos"]  # It keeps a map's grey levels.
_FILES_PER_TASK = 100
_BRIEF_JOB = 1000  # Files, which take less time than starting workers


class _Sum(NamedTuple):
    pixels: Floats
    peak: int
    errors: list[InputError]


def sum_predictions(
    pools: Sequence[Sequence[File]], size: int, *, description: str, jobs: int | None
) -> list[Floats]:
    """The sum of each pool's maps. Unreadable files are raised together."""
    chunks = [
        [pool[at : at + _FILES_PER_TASK] for at in range(0, len(pool), _FILES_PER_TASK)]
        for pool in pools
    ]
    tasks = [chunk for pool in chunks for chunk in pool]
    sizes = [len(task) for task in tasks]

    def read(levels: Levels) -> Iterator[_Sum]:
        outcomes = run_tasks(
            partial(_sum_files, levels=levels, size=size),
            tasks,
            jobs=jobs,
            sizes=sizes,
            description=description,
            brief=sum(sizes) < _BRIEF_JOB,
        )
        for pool in chunks:
            whole = _Sum(np.zeros((size, size)), 0, [])
            for pixels, peak, errors in islice(outcomes, len(pool)):
                whole = _Sum(whole.pixels + pixels, max(whole.peak, peak), whole.errors + errors)
            yield whole
        next(outcomes, None)  # Lets the workers finish in good order.

    presumed = levels_for(probe_peak((f for pool in pools for f in pool), _AS_STORED), _AS_STORED)
    sums = list(read(presumed))
    raise_together(error for one in sums for error in one.errors)
    if (levels := levels_for(max(one.peak for one in sums), _AS_STORED)) != presumed:
        sums = list(read(levels))
    return [one.pixels for one in sums]


def _sum_files(files: Sequence[File], levels: Levels, size: int) -> _Sum:
    from sodbench.kernels.averaging import add_map

    total, peak = np.zeros((size, size)), 0
    errors: list[InputError] = []
    for file in files:
        try:
            prediction = read_prediction(file, levels, _AS_STORED)
        except FileError as error:
            errors.append(FileError(error.file, error.cause))  # Without its frames' pixels
        else:
            add_map(total, prediction.pixels)
            peak = max(peak, prediction.peak)
    return _Sum(total, peak, errors)
