"""RBD: saliency optimisation from robust background detection (Zhu et al., CVPR 2014)."""

import numpy as np
from scipy.spatial.distance import cdist

from sodbench.baseline import Array
from sodbench_baselines.parts.connectivity import (
    CERTAIN,
    boundary_connectivity,
    geodesic_distances,
    optimise,
)
from sodbench_baselines.parts.scaling import above_otsu, gaussian, normalise
from sodbench_baselines.parts.superpixels import all_pairs, find_superpixels, near_pairs

PIXELS_PER_SUPERPIXEL = 600


def rbd(frame: Array) -> Array:
    """Contrast against the superpixels that are well connected to the rim, then optimised."""
    superpixels = find_superpixels(frame, frame.shape[0] * frame.shape[1] // PIXELS_PER_SUPERPIXEL)
    distances, neighbours = superpixels.distances, superpixels.neighbours
    near = near_pairs(neighbours)
    neighbour_noise, near_noise = (
        np.where(pairs, distances, np.inf).min(axis=1).mean() for pairs in (neighbours, near)
    )
    steps = np.sort(distances[neighbours])
    strongest = steps[-max(1, round(len(steps) / 100)) :].mean()

    paths = geodesic_distances(superpixels, np.maximum(distances - near_noise, 0))
    sigma = max(5, min(10, 3 * neighbour_noise, strongest / 10))
    connectivity = boundary_connectivity(superpixels, paths, sigma)
    background = 1 - np.exp(-(connectivity**2) / 2)

    nearness = gaussian(cdist(superpixels.centres, superpixels.centres), 0.4)
    contrast = normalise((distances * nearness) @ background)
    contrast *= above_otsu(contrast)
    background[connectivity > 3] = CERTAIN

    weights = gaussian(distances, min(3 * neighbour_noise, strongest / 5, 20))
    weights *= near | all_pairs(superpixels.rim)
    return superpixels.paint(optimise(superpixels, weights, 5 * background, contrast))
