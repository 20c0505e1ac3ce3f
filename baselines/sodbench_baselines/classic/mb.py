"""MB and MB+: minimum barrier saliency (Zhang et al., ICCV 2015)."""

import cv2
import numpy as np

from sodbench.baseline import Array
from sodbench_baselines.parts.backgroundness import backgroundness
from sodbench_baselines.parts.barrier import summed_barrier_distance
from sodbench_baselines.parts.morphology import smooth
from sodbench_baselines.parts.scaling import enhance_contrast, normalise

LONGER_SIDE = 300


def mb(frame: Array) -> Array:
    """The barrier distance of the Lab channels, weighted towards the centre."""
    return _finish(_lab_barrier(frame))


def mb_plus(frame: Array) -> Array:
    """MB with the colours' distance from the border strips added."""
    return _finish(_lab_barrier(frame) + backgroundness(cv2.split(frame)))


def _lab_barrier(frame: Array) -> Array:
    return normalise(summed_barrier_distance(cv2.split(cv2.cvtColor(frame, cv2.COLOR_RGB2Lab))))


def _finish(saliency: Array) -> Array:
    down, across = (np.linspace(-0.5, 0.5, side, dtype=np.float32) for side in saliency.shape)
    centredness = 1 - normalise(np.sqrt(down[:, None] ** 2 + across**2))
    return enhance_contrast(smooth(saliency * centredness))
