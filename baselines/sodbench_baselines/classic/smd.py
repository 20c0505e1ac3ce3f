"""SMD: structured matrix decomposition with its refinement (Peng et al., TPAMI 2017)."""

import cv2
import numpy as np

from sodbench.baseline import Array
from sodbench_baselines.parts.connectivity import CERTAIN, optimise
from sodbench_baselines.parts.decomposition import SUPERPIXEL_COUNT, decompose
from sodbench_baselines.parts.scaling import above_otsu, normalise
from sodbench_baselines.parts.superpixels import Superpixels, find_superpixels

CLUSTERS = 15


def smd(frame: Array) -> Array:
    """The sparse part of the decomposition, optimised twice and shared among like colours."""
    superpixels = find_superpixels(frame, SUPERPIXEL_COUNT)
    parts = decompose(frame, superpixels)
    background = 0.1 * (1 - normalise(parts.background)) + 0.9 * (1 - normalise(parts.enclosure))
    background[parts.connectivity > 0.8] = CERTAIN

    saliency = normalise(parts.saliency) * above_otsu(parts.saliency)
    saliency = optimise(superpixels, parts.weights, 1.5 * background, saliency)
    saliency[above_otsu(saliency)] = CERTAIN
    saliency = optimise(superpixels, parts.weights, 1.5 * background, saliency)

    saliency = normalise(_share_within_clusters(superpixels, saliency))
    mass = saliency * superpixels.sizes
    centroid = mass @ superpixels.centres / max(mass.sum(), 1e-12)
    spread = ((superpixels.centres - centroid) ** 2).sum(axis=1)
    return superpixels.paint(saliency * np.exp(-spread / (2 * 0.55**2)))


def _share_within_clusters(superpixels: Superpixels, saliency: Array) -> Array:
    """From the highest down, move each value halfway to those of its colour cluster."""
    cv2.setRNGSeed(0)
    colours = superpixels.lab.astype(np.float32)
    stop = (cv2.TERM_CRITERIA_MAX_ITER | cv2.TERM_CRITERIA_EPS, 30, 0.01)
    clusters = np.zeros((len(colours), 1), np.int32)
    cv2.kmeans(colours, min(CLUSTERS, len(colours)), clusters, stop, 1, cv2.KMEANS_PP_CENTERS)
    variance = max(colours.var(axis=0).mean(), 1e-6)
    weights = np.exp(-(superpixels.distances**2) / (2 * variance)) * (clusters == clusters.T)
    np.fill_diagonal(weights, 0)
    totals = weights.sum(axis=1)
    shared = saliency.copy()
    for i in np.argsort(-saliency, kind="stable"):
        if totals[i] > 0:
            shared[i] = (shared[i] + weights[i] @ shared / totals[i]) / 2
    return shared
