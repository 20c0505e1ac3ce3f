"""The stacked autoencoders of section IV-C (Eq. 6-8).

Samples are columns. A layer is one matrix, with its biases in the last column.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.optimize import minimize
from scipy.special import rel_entr

from sodbench.baseline import Array

WIDTHS = (15, 7, 3, 1)
WEIGHT_DECAY = 0.001
SPARSITY_TARGET = 0.05
ITERATIONS = 100
BLOCK = 2048
"""Samples handled at a time, so that every intermediate stays in the processor's cache."""


@dataclass(frozen=True)
class Encoder:
    """Trained encoding layers, with the scalings of Eq. 7 folded into them."""

    layers: tuple[Array, ...]
    correlation: float
    """c of Eq. 8: the output's mean correlation with the input's dimensions."""

    def saliency(self, features: Array) -> Array:
        """Eq. 8 for each column."""
        for layer in self.layers:
            features = _encode(layer, features)
        return np.asarray(features[0] if self.correlation >= 0 else -features[0])


def train_encoder(features: Array, rng: np.random.Generator) -> Encoder:
    """Train the layers one at a time, each on the output of the one before."""
    layers = []
    values = features
    for width in WIDTHS:
        low, high = values.min(axis=1), values.max(axis=1)
        centre = (low + high) / 2
        gain = np.divide(2, high - low, out=np.zeros_like(low), where=high > low)
        layer = _train_layer((values - centre[:, None]) * gain[:, None], width, rng)
        weights = layer[:, :-1] * gain
        layers.append(
            np.column_stack([weights, layer[:, -1] - weights @ centre]).astype(np.float32)
        )
        values = _encode(layers[-1], values)
    return Encoder(tuple(layers), _mean_correlation(values[0], features))


def loss_and_gradient(parameters: Array, blocks: list[Array], width: int) -> tuple[float, Array]:
    """Eq. 6 for one layer and its decoder, over blocks of samples whose last row is all ones.

    The encoder is logistic. The decoder is 2 logistic - 1, to span [-1, 1].
    """
    encoder, decoder = _unpack(parameters, len(blocks[0]) - 1, width)
    encoding, decoding = (part.astype(blocks[0].dtype) for part in (encoder, decoder))
    error, activity = 0.0, np.zeros(width)
    by_encoder, by_decoder, activity_by_encoder = map(np.zeros_like, (encoder, decoder, encoder))
    for block in blocks:
        hidden = np.ones((width + 1, block.shape[1]), block.dtype)
        hidden[:-1] = _logistic_of_negated(-encoding @ block)
        output = _logistic_of_negated(-decoding @ hidden)
        miss = 2 * output - 1 - block[:-1]
        error += float(np.vdot(miss, miss))
        activity += hidden[:-1].sum(axis=1)
        miss *= output * (1 - output)
        slope = hidden[:-1] * (1 - hidden[:-1])
        by_decoder += 4 * (miss @ hidden.T)
        by_encoder += 4 * ((decoding[:, :-1].T @ miss * slope) @ block.T)
        activity_by_encoder += slope @ block.T

    count = sum(block.shape[1] for block in blocks)
    mean, target = np.clip(activity / count, 1e-9, 1 - 1e-9), SPARSITY_TARGET
    loss = error / count + (rel_entr(target, mean) + rel_entr(1 - target, 1 - mean)).sum()
    by_encoder += ((1 - target) / (1 - mean) - target / mean)[:, None] * activity_by_encoder
    for layer, gradient in ((encoder, by_encoder), (decoder, by_decoder)):
        loss += WEIGHT_DECAY / 2 * (layer[:, :-1] ** 2).sum()
        gradient /= count
        gradient[:, :-1] += WEIGHT_DECAY * layer[:, :-1]
    return float(loss), np.concatenate([by_encoder.ravel(), by_decoder.ravel()])


def _train_layer(inputs: Array, width: int, rng: np.random.Generator) -> Array:
    size, count = inputs.shape
    blocks = [
        np.pad(inputs[:, start : start + BLOCK], ((0, 1), (0, 0)), constant_values=1)
        for start in range(0, count, BLOCK)
    ]
    glorot = np.sqrt(6 / (size + width))
    # From positive weights every unit starts out rising with the cues, and all seeds end alike.
    # With mixed signs, units learn differences between cues, and the maps depend on the seed.
    start = rng.uniform(0, glorot, 2 * size * width + size + width)
    for layer in _unpack(start, size, width):
        layer[:, -1] = 0
    options = {"maxiter": ITERATIONS}
    best = minimize(loss_and_gradient, start, (blocks, width), "L-BFGS-B", True, options=options)
    return _unpack(best.x, size, width)[0]


def _unpack(parameters: Array, size: int, width: int) -> tuple[Array, Array]:
    encoder, decoder = np.split(parameters, [width * (size + 1)])
    return encoder.reshape(width, size + 1), decoder.reshape(size, width + 1)


def _encode(layer: Array, values: Array) -> Array:
    return _logistic_of_negated(-layer[:, :-1] @ values - layer[:, -1:])


def _logistic_of_negated(values: Array) -> Array:
    """1/(1 + exp(x)), in place. OpenCV's exponential is several times faster than NumPy's."""
    cv2.exp(values, values)
    values += 1
    return np.divide(1, values, out=values)


def _mean_correlation(output: Array, features: Array) -> float:
    """Over the dimensions that vary: a cue that is switched off has no correlation."""
    if np.ptp(output) == 0:
        return 0.0
    varying = (row for row in features if np.ptp(row) > 0)
    return float(np.mean([np.corrcoef(output, row)[0, 1] for row in varying]))
