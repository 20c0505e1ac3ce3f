"""MC: saliency by an absorbing Markov chain (Jiang et al., ICCV 2013)."""

import numpy as np

from sodbench.baseline import Array
from sodbench_baselines.parts.scaling import normalise
from sodbench_baselines.parts.superpixels import find_superpixels, near_pairs


def mc(frame: Array) -> Array:
    """The time that a random walk from each superpixel takes to be absorbed at the frame's edge."""
    superpixels = find_superpixels(frame, 250)
    neighbours = superpixels.neighbours
    for lines in (superpixels.labels, superpixels.labels.T):
        neighbours[lines[0], lines[-1]] = neighbours[lines[-1], lines[0]] = True
    near = near_pairs(neighbours)
    weights = superpixels.affinity(near) + 1e-5 * near
    np.fill_diagonal(weights, 1)
    degrees = weights.sum(axis=1)
    steps = weights / (degrees + weights[:, superpixels.on_edge].sum(axis=1))[:, None]
    costs = np.column_stack([np.ones_like(degrees), 1 / degrees])
    time, weighted_time = np.linalg.solve(np.eye(len(steps)) - steps, costs).T

    # Many middling values betray a large smooth background, which the weighted time suppresses.
    tenths = np.minimum(np.floor(10 * normalise(time)) + 1, 10)
    return superpixels.paint(weighted_time if np.minimum(tenths, 11 - tenths).mean() >= 2 else time)
