"""Eq. 1 to 3 of Li, Xia and Chen (IEEE TIP 2018), and the choice of the salient objects.

An object's density at a keyframe is the mean over its pixels of a sum of Gaussians, one for each
gaze sample that follows the keyframe. The Gaussians peak at 1, and pixel centres are integers. Its
score is the mean density over the keyframes that hold it.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from sodbench.annotation.gaze import Gaze
from sodbench.kernels.runs import Runs

THRESHOLD = 50.0
WINDOW = 0.6  # Seconds after a keyframe, by when a sample's weight is 1.5e-8
_SIGMA_SPACE = 0.03  # Of the longer side
_SIGMA_TIME = 0.1  # Seconds
_SAME_TIME = 1e-9  # A sample at a keyframe's time is not after it, however that was rounded.
_SAME_SCORE = 1e-9


def samples_after(gaze: Gaze, time: float) -> slice:
    ends = np.searchsorted(gaze.t, [time + _SAME_TIME, time + WINDOW + _SAME_TIME])
    return slice(*ends.tolist())


def fixation_densities(runs: Runs, gaze: Gaze, time: float) -> dict[int, float]:
    """Eq. 1 and 2, for each label of the keyframe shown at `time`."""
    from sodbench.kernels.gaze import sum_gaussians

    window = samples_after(gaze, time)
    weights = gaze.weights[window] * np.exp(-((gaze.t[window] - time) ** 2) / (2 * _SIGMA_TIME**2))
    sigma = _SIGMA_SPACE * max(runs.shape)
    sums = sum_gaussians(runs, gaze.x[window], gaze.y[window], weights, sigma)
    labels, objects = np.unique(runs.values, return_inverse=True)
    densities = np.bincount(objects, sums) / np.bincount(objects, runs.lengths)
    return dict(zip(labels.tolist(), densities.tolist(), strict=True))


def saliency_scores(keyframes: Sequence[Mapping[int, float]]) -> dict[int, float]:
    """Eq. 3, in the order of the labels."""
    by_label = defaultdict(list)
    for densities in keyframes:
        for label, density in densities.items():
            by_label[label].append(density)
    return {label: fmean(by_label[label]) for label in sorted(by_label)}


def salient_labels(scores: Mapping[int, float], threshold: float) -> list[int]:
    """Those above the threshold or, if none is, the highest: the lowest label among equals."""
    highest = max(scores.values())
    best = min(label for label, score in scores.items() if score >= highest * (1 - _SAME_SCORE))
    return [label for label, score in scores.items() if score > threshold] or [best]
