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


def propagate(frames: Sequence[Array], maps: list[Array], flow_of: Callable[[int], Array]) -> None:
    """Replace each map by the weighted mean of all the maps along each pixel's path."""
    order = range(len(frames))
    from_past = list(_gather(frames, maps, order, lambda index: -arriving_flow(flow_of(index - 1))))
    from_future = _gather(frames, maps, order[::-1], flow_of)
    for index, (total, weight) in zip(order[::-1], from_future, strict=True):
        past_total, past_weight = from_past.pop()
        maps[index] = normalise((past_total + total - maps[index]) / (past_weight + weight - 1))


def _gather(
    frames: Sequence[Array], maps: list[Array], order: range, link_of: Callable[[int], Array]
) -> Iterator[tuple[Array, Array]]:
    """For each frame, the weighted sum of its map and those passed, and the sum of the weights."""
    total, weight = maps[order[0]], np.ones_like(maps[0])
    yield total, weight
    for passed, index in pairwise(order):
        points = landing_points(link_of(index))
        trust = DECAY * _trust(frames[index], frames[passed], points)
        total = maps[index] + trust * sample(total, points)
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
