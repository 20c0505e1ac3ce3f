"""The three post-processing steps that end section IV-C."""

from collections.abc import Callable

import cv2
import numpy as np

from sodbench.baseline import Array
from sodbench_baselines.parts.scaling import enhance_contrast, is_flat, normalise

TEMPORAL_SIGMA = 0.75
SMALLEST_COMPONENT = 0.001
"""As a share of the frame."""


def smooth_in_time(map_of: Callable[[int], Array], index: int, length: int) -> Array:
    """Step 1: a Gaussian over three frames, or two at either end of the video."""
    neighbours = np.arange(max(0, index - 1), min(length, index + 2))
    weights = np.exp(-0.5 * ((neighbours - index) / TEMPORAL_SIGMA) ** 2)
    maps = [map_of(neighbour) for neighbour in neighbours.tolist()]
    return np.tensordot((weights / weights.sum()).astype(np.float32), maps, axes=1)


def finish(saliency: Array, frame: Array) -> Array:
    """Steps 2 and 3. A flat frame is black, whatever its neighbours held."""
    if is_flat(frame):
        return np.zeros_like(saliency)
    return keep_large_components(enhance_contrast(saliency))


def keep_large_components(saliency: Array) -> Array:
    """Step 3: zero all but the largest, and the not too small, regions above the mean.

    The values inside them are kept: a binary map would have no precision-recall curve.
    """
    above = (saliency > saliency.mean()).view(np.uint8)
    _, labels, statistics, _ = cv2.connectedComponentsWithStats(above, connectivity=8)
    areas = statistics[1:, cv2.CC_STAT_AREA]
    kept = areas >= min(SMALLEST_COMPONENT * saliency.size, areas.max(initial=0))
    return normalise(saliency * np.insert(kept, 0, False).take(labels))
