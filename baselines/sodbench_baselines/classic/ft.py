"""FT: frequency-tuned saliency (Achanta et al., CVPR 2009)."""

import cv2

from sodbench.baseline import Array
from sodbench_baselines.parts.scaling import normalise
from sodbench_baselines.parts.superpixels import true_lab


def ft(frame: Array) -> Array:
    """The squared Lab distance of each slightly blurred pixel from the frame's mean."""
    lab = true_lab(cv2.GaussianBlur(frame, (3, 3), 0))
    return normalise(((lab - lab.mean(axis=(1, 2), keepdims=True)) ** 2).sum(axis=0))
