"""Fixation density by the hypercomplex Fourier transform (HFT; Li et al., TPAMI 2013).

Smoothing the amplitude spectrum suppresses repeated patterns, and leaves what stands out.
"""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from scipy import fft

from sodbench.baseline import Array
from sodbench_baselines.parts.fourier import inverse_fft
from sodbench_baselines.parts.scaling import normalise

SIDE = 64
"""The authors work at 128, which scores the same here and takes four times as long."""
SPECTRUM_SIGMAS = 2.0 ** np.arange(-1, 7)
QUATERNION_AXES = np.array([[1, 1, 1], [1, -1, 0], [1, 1, -2]]) / np.sqrt([[3], [2], [6]])


def fixation_density(channels: Array, weights: tuple[float, float, float]) -> Array:
    """A small square density in [0, 1] from three 8-bit channels."""
    small = cv2.resize(channels, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    projection = (QUATERNION_AXES * weights).astype(np.float32)
    p, q, r = cv2.split(cv2.transform(small.astype(np.float32), projection))
    spectrum = fft.fft2(np.array([1j * p, q + 1j * r]), norm="ortho")
    amplitude = np.sqrt(_joint_power(spectrum))
    phase = spectrum / np.maximum(amplitude, 1e-12)
    log_amplitude = np.log1p(amplitude)
    candidates = []
    for blur in _spectrum_blurs():
        smoothed = cv2.exp(blur @ log_amplitude @ blur) - 1
        rebuilt = [inverse_fft(part) for part in phase * smoothed]
        candidates.append(normalise(np.sqrt(_joint_power(rebuilt))) ** 2)
    return normalise(_blur(min(candidates, key=_disorder), 0.04 * SIDE))


def _joint_power(pair: Sequence[Array]) -> Array:
    return np.asarray(np.abs(pair[0]) ** 2 + np.abs(pair[1]) ** 2)


def _disorder(candidate: Array) -> float:
    """Entropy over centredness: low for one compact blob away from the border."""
    levels = cv2.normalize(_blur(candidate, 0.02 * SIDE), None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    shares = np.bincount(levels.ravel()) / levels.size
    shares = shares[shares > 0]
    central = _central_gaussian() @ candidate @ _central_gaussian()
    return float(-(shares @ np.log2(shares)) * candidate.sum() / max(central, 1e-12))


def _blur(image: Array, sigma: float) -> Array:
    side = 2 * round(2 * sigma) + 1
    return np.asarray(cv2.GaussianBlur(image, (side, side), sigma))


@cache
def _central_gaussian() -> Array:
    offsets = np.arange(SIDE, dtype=np.float32) - (SIDE - 1) / 2
    return np.asarray(np.exp(-0.5 * (offsets / (SIDE / 4)) ** 2))


@cache
def _spectrum_blurs() -> Array:
    """Matrices that blur the centred, zero-padded spectrum along one axis, in the FFT's order."""
    frequencies = fft.fftfreq(SIDE, 1 / SIDE)
    gaps = np.subtract.outer(frequencies, frequencies) / SPECTRUM_SIGMAS[:, None, None]
    totals = np.exp(-0.5 * (np.arange(-2 * SIDE, 2 * SIDE) / SPECTRUM_SIGMAS[:, None]) ** 2).sum(1)
    blurs = np.where(np.abs(gaps) <= 5, np.exp(-0.5 * gaps**2), 0) / totals[:, None, None]
    return np.asarray(blurs, np.float32)
