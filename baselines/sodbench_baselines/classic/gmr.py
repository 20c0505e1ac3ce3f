"""GMR: graph-based manifold ranking (Yang et al., CVPR 2013)."""

import numpy as np

from sodbench.baseline import Array
from sodbench_baselines.parts.scaling import normalise
from sodbench_baselines.parts.superpixels import all_pairs, find_superpixels, near_pairs


def gmr(frame: Array) -> Array:
    """Rank superpixels against each side of the frame, then against the object that this finds."""
    superpixels = find_superpixels(frame, 200)
    neighbours = superpixels.neighbours | all_pairs(superpixels.on_edge)
    weights = superpixels.affinity(near_pairs(neighbours))
    relevance = np.linalg.inv(np.diag(weights.sum(axis=1)) - 0.99 * weights)
    np.fill_diagonal(relevance, 0)
    unlike_sides = np.prod([1 - normalise(relevance @ (side > 0)) for side in superpixels.sides], 0)
    return superpixels.paint(relevance @ (unlike_sides >= unlike_sides.mean()))
