"""Superpixel-based saliency (section IV-B2)."""

from sodbench.baseline import Array
from sodbench_baselines.parts.decomposition import SUPERPIXEL_COUNT, decompose
from sodbench_baselines.parts.scaling import normalise
from sodbench_baselines.parts.superpixels import Superpixels, find_superpixels


def superpixel_cue(frame: Array) -> tuple[Superpixels, Array]:
    """The frame's superpixels, and the weight in [0, 1] of each in SMD's sparse part."""
    superpixels = find_superpixels(frame, SUPERPIXEL_COUNT)
    return superpixels, normalise(decompose(frame, superpixels).saliency)
