"""Averages saliency along the flow, for as far as the flow can be trusted."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import cv2
import numpy as np

from sodbench.baseline import Array
from sodbench_baselines.parts.scaling import normalise
from sodbench_baselines.ssa.motion import arriving_flow, landing_points, sample

DECAY = 0.95
COLOUR_TOLERANCE = 12
"""The sigma, in grey levels, of the trust in a link whose two ends differ."""


OfFrame = Callable[[int], Array]


def propagate(frames: Sequence[Array], map_of: OfFrame, flow_of: OfFrame) -> list[Array]:
    """Each frame's weighted mean of all the maps along each pixel's path."""
    order = range(len(frames))
    from_past = list(_gather(frames, map_of, order, lambda i: -arriving_flow(flow_of(i - 1))))
    from_future = _gather(frames, map_of, order[::-1], flow_of)
    means = []
    for index, (total, weight) in zip(order[::-1], from_future, strict=True):
        past_total, past_weight = from_past.pop()
        means.append(normalise((past_total + total - map_of(index)) / (past_weight + weight - 1)))
    return means[::-1]


def _gather(
    frames: Sequence[Array], map_of: OfFrame, order: range, link_of: OfFrame
) -> Iterator[tuple[Array, Array]]:
    """For each frame, the weighted sum of its map and those passed, and the sum of the weights."""
    total = map_of(order[0])
    weight = np.ones_like(total)
    yield total, weight
    for passed, index in pairwise(order):
        points = landing_points(link_of(index))
        trust = DECAY * _trust(frames[index], frames[passed], points)
        total = map_of(index) + trust * sample(total, points)
        weight = 1 + trust * sample(weight, points)
        yield total, weight


def _trust(frame: Array, other: Array, points: Array) -> Array:
    differences = cv2.absdiff(frame, sample(other, points)).astype(np.float32)
    difference = cv2.blur(cv2.transform(differences, np.full((1, 3), 1 / 3)), (5, 5))
    height, width = frame.shape[:2]
    inside = cv2.inRange(points, (-0.5, -0.5), (width - 0.5, height - 0.5)) > 0
    # The floor keeps subnormal numbers, which are slow, out of the sums.
    return np.asarray(
        cv2.exp(np.maximum(-0.5 * (difference / COLOUR_TOLERANCE) ** 2, -20)) * inside
    )
