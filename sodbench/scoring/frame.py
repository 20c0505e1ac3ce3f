"""The work on one frame's pixels. Importing this loads numba."""

from collections.abc import Iterable

import numpy as np

from sodbench.catalog import EPSILON, Metric
from sodbench.inputs.masks import Mask
from sodbench.kernels import Bools, Bytes
from sodbench.kernels.counts import count_levels, sum_positions
from sodbench.kernels.weighted import weighted_errors
from sodbench.protocols import Protocol
from sodbench.scoring import shapes, structure
from sodbench.scoring.measurement import Measurement
from sodbench.scoring.scale import Scale, binary_mask, find_scale
from sodbench.scoring.temporal import frame_statistic


class Meter:
    """Measures pairs, doing only the work that some metrics need."""

    def __init__(self, protocol: Protocol, metrics: Iterable[Metric]) -> None:
        self._protocol = protocol
        self._needs = {frame_statistic(name) for metric in metrics for name in metric.statistics}

    def measure(self, pred: Bytes, mask: Mask) -> Measurement:
        """`pred` holds grey levels or, under a per-object protocol, object ids."""
        protocol, needs, foreground = self._protocol, self._needs, mask.foreground
        if protocol.per_object:
            return Measurement(None, {}, shapes.match_objects(pred, mask, protocol))

        split = self._centroid(foreground) if "s_measure" in needs else (0, 0)
        counts = count_levels(pred, foreground, *split)
        levels = counts.sum(axis=0)
        scale = Scale(*map(int, find_scale(levels[0] + levels[1], protocol)))
        scalars = {}
        if "s_measure" in needs:
            scalars["s_measure"] = structure.s_measure(counts, scale)
        if "weighted_f" in needs:
            scalars["weighted_f"] = _weighted_f(pred, foreground, int(levels[1].sum()), scale)
        if needs & {"j", "boundary_f", "boundary_iou"}:
            binary = binary_mask(pred, scale, protocol)
            if "boundary_iou" in needs:
                scalars["boundary_iou"] = shapes.boundary_iou(binary, foreground)
            if needs & {"j", "boundary_f"}:
                region, boundary = shapes.region_and_boundary(binary, mask, protocol)
                scalars |= {"j": region, "boundary_f": boundary}
        return Measurement(levels.astype(np.uint32), scalars)

    def _centroid(self, mask: Bools) -> tuple[int, int]:
        area, rows, columns = sum_positions(mask)
        rounding = self._protocol.centroid_rounding
        return structure.split_at(rows, area, rounding), structure.split_at(columns, area, rounding)


def _weighted_f(pred: Bytes, mask: Bools, area: int, scale: Scale) -> float:
    if not area:
        return 0.0
    missed, false = weighted_errors(pred, mask, *scale)
    recall, precision = 1 - missed / area, (area - missed) / (area - missed + false + EPSILON)
    return 2 * recall * precision / (recall + precision + EPSILON)
