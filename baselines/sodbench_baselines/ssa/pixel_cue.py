"""Pixel-based saliency (section IV-B1)."""

import cv2

from sodbench.baseline import Array
from sodbench_baselines.parts.backgroundness import backgroundness
from sodbench_baselines.parts.barrier import summed_barrier_distance
from sodbench_baselines.parts.morphology import smooth


def pixel_cue(lab: Array, hsv: Array, xyt: Array) -> Array:
    """Barrier distance times backgroundness over L, a, b, S, X, Y and T, then smoothed."""
    channels = [*cv2.split(lab), cv2.extractChannel(hsv, 1), *cv2.split(xyt)]
    return smooth(summed_barrier_distance(channels) * backgroundness(channels))
