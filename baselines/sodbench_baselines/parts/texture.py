"""Texture features: the magnitudes of a bank of log-Gabor filters."""

from functools import lru_cache

import cv2
import numpy as np
from scipy import fft

from sodbench.baseline import Array
from sodbench_baselines.parts.fourier import inverse_fft
from sodbench_baselines.parts.superpixels import Superpixels

WAVELENGTHS = (6, 12, 24)
DIRECTIONS = 12


def texture_features(frame: Array, superpixels: Superpixels) -> Array:
    """n x 36: each superpixel's mean response to each filter, as a share of the frame's highest."""
    grey = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY).astype(np.float32)
    height, width = (cv2.getOptimalDFTSize(side // 2) for side in grey.shape)
    small = cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA)
    spectrum = fft.fft2(small)
    responses = [
        np.abs(inverse_fft(gains * spectrum)) for gains in _half_size_filters(height, width)
    ]
    # The floor keeps rounding noise from being scaled up where a filter finds nothing.
    highest = np.maximum([response.max() for response in responses], 1e-3 * small.size)
    return np.asarray(superpixels.means(responses) / highest)


@lru_cache(maxsize=4)
def _half_size_filters(height: int, width: int) -> Array:
    """Gains by filter, row and column."""
    down, across = np.meshgrid(fft.fftfreq(height), fft.fftfreq(width), indexing="ij")
    frequency = np.maximum(np.hypot(down, across), 1e-9) / 2
    wavelengths = np.array(WAVELENGTHS)[:, None, None, None]
    radial = np.exp(-(np.log(frequency * wavelengths) ** 2) / (2 * np.log(0.65) ** 2))
    turn = np.arctan2(down, across) - np.arange(DIRECTIONS)[:, None, None] * np.pi / DIRECTIONS
    angle = np.abs((turn + np.pi) % (2 * np.pi) - np.pi)
    gains = radial * (1 + np.cos(np.minimum(angle * DIRECTIONS / 2, np.pi))) / 2
    gains[gains < 1e-9] = 0  # Subnormal numbers would slow the transform.
    return np.asarray(gains.reshape(-1, height, width), np.complex64)
