"""Object-based saliency (section IV-B3, Eq. 4-5)."""

import cv2
import numpy as np

from sodbench.baseline import Array
from sodbench_baselines.parts.superpixels import Superpixels
from sodbench_baselines.ssa.fixations import fixation_density


def object_cue(
    superpixels: Superpixels, proposals: Array, lab: Array, hsv: Array, xyt: Array
) -> Array:
    """Each superpixel's saliency, from the fixations predicted in the Lab, HSV and XYT spaces."""
    densities = (
        fixation_density(lab, (0.5, 0.25, 0.25)),
        fixation_density(cv2.merge(cv2.split(hsv)[::-1]), (0.5, 0.25, 0.25)),
        fixation_density(xyt, (0.25, 0.25, 0.25)),
    )
    size = superpixels.labels.shape[::-1]
    means = superpixels.means([cv2.resize(density, size) for density in densities])
    return vote(proposals, means * superpixels.sizes[:, None])


def vote(proposals: Array, fixations: Array) -> Array:
    """Eq. 4-5: each proposal gives its superpixels the product of its shares of the fixations.

    `fixations` has a row per superpixel and a column per space. A space in which nothing stands
    out, such as XYT in a lone frame, has no say.
    """
    totals = fixations.sum(axis=0)
    shares = proposals @ (fixations[:, totals > 0] / totals[totals > 0])
    return np.asarray(shares.prod(axis=1) @ proposals)
