"""Structured matrix decomposition (Peng et al., TPAMI 2017).

A frame's features are split into a low-rank part, the background, and a part that is sparse over
a tree of groups and smooth over the graph, the objects. Matrices have a row per superpixel.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.linalg import eigh

from sodbench.baseline import Array
from sodbench_baselines.parts.connectivity import boundary_connectivity, geodesic_distances
from sodbench_baselines.parts.index_tree import index_tree
from sodbench_baselines.parts.scaling import normalise
from sodbench_baselines.parts.superpixels import Superpixels, all_pairs, laplacian, near_pairs
from sodbench_baselines.parts.texture import texture_features

SUPERPIXEL_COUNT = 250
SPARSITY = 0.175
SMOOTHNESS = 2.2
PENALTY_GROWTH = 1.5
TOLERANCE = 0.01
MOST_ROUNDS = 40


@dataclass(frozen=True)
class Decomposition:
    """What the decomposition found, with a value per superpixel unless stated."""

    saliency: Array
    """The L1 norm of the sparse part."""
    background: Array
    """The L1 norm of the low-rank part."""
    connectivity: Array
    """Boundary connectivity, scaled to [0, 1]."""
    enclosure: Array
    """High for superpixels that are cut off from the rim."""
    weights: Array
    """n x n: the affinities of the smoothness term."""


def decompose(frame: Array, superpixels: Superpixels) -> Decomposition:
    """Split a frame's features, weighted by the location and background priors."""
    paths = normalise(geodesic_distances(superpixels, superpixels.distances))
    connectivity = normalise(boundary_connectivity(superpixels, paths, 0.12))
    enclosure = np.exp(-(connectivity**2) / 0.18)
    prior = normalise(enclosure * np.exp(-((superpixels.centres - 0.5) ** 2).sum(axis=1) / 0.125))

    features = np.hstack(
        [_colour_features(frame, superpixels), texture_features(frame, superpixels)]
    )
    near = near_pairs(superpixels.neighbours)
    tree = [(groups, _group_costs(groups, prior)) for groups in index_tree(superpixels, near)]
    weights = superpixels.affinity(near | all_pairs(superpixels.rim))
    low_rank, sparse = split(features * prior[:, None], tree, laplacian(weights))
    saliency, background = np.abs(sparse).sum(axis=1), np.abs(low_rank).sum(axis=1)
    return Decomposition(saliency, background, connectivity, enclosure, weights)


def split(features: Array, tree: list[tuple[Array, Array]], graph: Array) -> tuple[Array, Array]:
    """The low-rank and sparse parts, by alternating directions.

    `tree` holds each layer's group of each row and cost of each group; `graph` is a Laplacian.
    """
    features = features.astype(np.float32)
    frequencies, modes = eigh(SMOOTHNESS * graph.astype(np.float32), driver="evd")
    low_rank, sparse, fit_multiplier, smooth_multiplier = np.zeros((4, *features.shape), np.float32)
    tolerance = TOLERANCE * np.linalg.norm(features)
    penalty = 0.1
    for _ in range(MOST_ROUNDS):
        before = low_rank, sparse
        low_rank = shrink_singular_values(features - sparse + fit_multiplier / penalty, 1 / penalty)
        pull = modes.T @ (penalty * sparse + smooth_multiplier)
        smooth = modes @ (pull / (frequencies[:, None] + penalty))
        sparse = (features - low_rank + smooth + (fit_multiplier - smooth_multiplier) / penalty) / 2
        sparse = _shrink_groups(sparse, tree, SPARSITY / penalty)
        residual = features - low_rank - sparse
        fit_multiplier += penalty * residual
        smooth_multiplier += penalty * (sparse - smooth)
        penalty *= PENALTY_GROWTH
        changes = residual, low_rank - before[0], sparse - before[1]
        if all(np.linalg.norm(change) <= tolerance for change in changes):
            break
    return low_rank, sparse


def shrink_singular_values(matrix: Array, amount: float) -> Array:
    """Lower a tall matrix's singular values, to no less than 0, through its small Gram matrix."""
    squares, axes = np.linalg.eigh(matrix.T @ matrix)
    kept = squares > amount**2
    axes = axes[:, kept]
    return np.asarray((matrix @ axes * (1 - amount / np.sqrt(squares[kept]))) @ axes.T)


def _shrink_groups(sparse: Array, tree: list[tuple[Array, Array]], amount: float) -> Array:
    norms = np.abs(sparse).sum(axis=1)
    scales = np.ones_like(norms)
    for groups, costs in tree:
        totals = np.bincount(groups, norms * scales, len(costs))
        scales *= np.maximum(0, 1 - amount * costs / np.maximum(totals, 1e-12))[groups]
    return np.asarray(sparse * scales[:, None])


def _group_costs(groups: Array, prior: Array) -> Array:
    highest = np.zeros_like(prior)
    np.maximum.at(highest, groups, prior)
    return 1 - highest


def _colour_features(frame: Array, superpixels: Superpixels) -> Array:
    channels = cv2.split(frame)
    low, high = np.array([cv2.minMaxLoc(channel)[:2] for channel in channels]).T
    rgb = (superpixels.means(channels) - low) / np.maximum(high - low, 1)
    hsv = superpixels.means(cv2.split(cv2.cvtColor(frame, cv2.COLOR_RGB2HSV_FULL))[:2]) / 255
    return np.column_stack([1.5 * (rgb - 1.2 * np.median(rgb, axis=0)), hsv[:, 0] - 0.5, hsv[:, 1]])
