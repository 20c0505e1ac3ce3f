"""The two error sums of weighted F (Margolin, Zelnik-Manor and Tal, CVPR 2014).

Both need each background pixel's nearest mask pixel. That is an exact Euclidean distance transform
in two steps: down the columns, then along each row through the lower envelope of the columns'
parabolas. Ties go to the lowest column, then the lowest row, as in SciPy's.
"""

import numpy as np
from numpy.typing import NDArray

from sodbench.catalog import Floats
from sodbench.jit import kernel
from sodbench.kernels import Bools, Bytes, read_only
from sodbench.kernels.boundary import bounding_box

_RADIUS = 3
_GAUSSIAN = np.exp(-(np.arange(-_RADIUS, _RADIUS + 1) ** 2) / 50)
_GAUSSIAN /= _GAUSSIAN.sum()
# No pixel further than this, squared, is under the smoothing window of a mask pixel.
_UNDER_WINDOW = 2 * _RADIUS**2
# A false positive's weight by its squared distance. From 265 px on it is 2, to the last bit.
_WEIGHTS = 2 - 2 ** (-np.sqrt(np.arange(266**2)) / 5)
_NO_PIXEL = 1 << 30


def weighted_errors(pred: Bytes, mask: Bools, low: int, span: int) -> tuple[float, float]:
    """The weighted errors on and off a mask that is not empty, for the map (pred - low) / span."""
    top, bottom, left, right = bounding_box(mask)
    pixels, inside = read_only(pred), read_only(mask)
    # The error at each pixel's nearest mask pixel, around the mask; zero beyond the frame.
    errors = np.zeros((bottom - top + 2 * _RADIUS, right - left + 2 * _RADIUS), np.uint8)
    offsets = np.empty((mask.shape[0], right - left), np.int32)
    _find_nearest_rows(inside, left, offsets)
    off_mask = _sum_off_mask(pixels, inside, offsets, top, left, low, span, _WEIGHTS, errors)
    on_mask = _sum_on_mask(pixels, inside, top, left, low + span, _GAUSSIAN, errors)
    return on_mask / span, off_mask / span


@kernel
def _find_nearest_rows(mask: Bytes, left: int, offsets: NDArray[np.int32]) -> None:
    """For each pixel of the mask's columns, the signed step to that column's nearest mask pixel."""
    height, width = offsets.shape
    nearest = np.empty(width, np.int32)
    for column in range(width):
        nearest[column] = -_NO_PIXEL
    for row in range(height):
        inside, steps = mask[row, left:], offsets[row]
        for column in range(width):
            nearest[column] = 0 if inside[column] else nearest[column] - 1
            steps[column] = nearest[column]
    for column in range(width):
        nearest[column] = _NO_PIXEL
    for row in range(height - 1, -1, -1):
        steps = offsets[row]
        for column in range(width):
            above = steps[column]
            below = np.int32(nearest[column] + 1 if above else 0)
            nearest[column] = below
            steps[column] = below if below < np.int32(-above) else above


@kernel
def _lower_envelope(
    steps: NDArray[np.int32], columns: NDArray[np.int64], heights: NDArray[np.int64]
) -> int:
    """Keep the columns that can be nearest to a background pixel of the row, and count them.

    They are the lower convex hull of the points (column, column squared + step squared).
    """
    count = 0
    for column in range(steps.size):
        step = np.int64(steps[column])
        if step >= _NO_PIXEL or step <= -_NO_PIXEL:
            continue
        if not step and 0 < column < steps.size - 1 and not steps[column - 1] | steps[column + 1]:
            continue  # Inside a run of the mask, whose ends are nearer to all the background.
        height = column * column + step * step
        while count > 1:
            last, before = np.uint64(count - 1), np.uint64(count - 2)
            # As floats, products cannot overflow, and are exact for sides up to 100,000 px.
            rise = float(heights[last] - heights[before]) * (column - columns[last])
            if rise < float(height - heights[last]) * (columns[last] - columns[before]):
                break
            count -= 1
        columns[np.uint64(count)], heights[np.uint64(count)] = column, height
        count += 1
    return count


@kernel
def _sum_off_mask(
    pred: Bytes,
    mask: Bytes,
    offsets: NDArray[np.int32],
    top: int,
    left: int,
    low: int,
    span: int,
    weights: Floats,
    errors: Bytes,
) -> float:
    """Sum the weighted levels of the background, and fill `errors` next to the mask."""
    height, width = pred.shape
    columns, heights = np.empty(offsets.shape[1], np.int64), np.empty(offsets.shape[1], np.int64)
    false_levels = np.empty(width, np.uint8)
    farthest = np.uint64(weights.size - 1)
    total = 0.0
    for row in range(height):
        levels, inside, any_false = pred[row], mask[row], np.uint8(0)
        for x in range(width):
            false_levels[x] = 0 if inside[x] else levels[x] - low
            any_false = np.uint8(any_false | false_levels[x])
        error_row = row - top + _RADIUS
        beside_mask = 0 <= error_row < errors.shape[0]
        if not (any_false or beside_mask):
            continue

        count = _lower_envelope(offsets[row], columns, heights)
        start, row_total = 0, 0.0
        for piece in range(count):
            stop = width
            if piece + 1 < count:
                rise, run = heights[piece + 1] - heights[piece], columns[piece + 1] - columns[piece]
                crossing = left + int(np.floor(rise / (2 * run))) + 1
                stop = crossing if crossing < width else width
            if stop <= start:
                continue
            column, step = left + columns[piece], np.int64(offsets[row, columns[piece]])
            for x in range(start, stop):
                distance = np.uint64((x - column) * (x - column) + step * step)
                weight = weights[distance if distance < farthest else farthest]
                row_total += false_levels[np.uint64(x)] * weight
            if beside_mask and step * step <= _UNDER_WINDOW:
                for x in range(column - _RADIUS - 1, column + _RADIUS + 2):
                    if start <= x < stop and 0 <= x - left + _RADIUS < errors.shape[1]:
                        error = low + span - pred[row + step, column]
                        errors[error_row, x - left + _RADIUS] = error
            start = stop
        total += row_total
    return total


@kernel
def _sum_on_mask(
    pred: Bytes, mask: Bytes, top: int, left: int, high: int, gaussian: Floats, errors: Bytes
) -> float:
    """Sum, over the mask, the lesser of each error and the smoothed errors."""
    height, width = errors.shape[0] - 2 * _RADIUS, errors.shape[1] - 2 * _RADIUS
    for row in range(height):
        levels, inside = pred[top + row, left:], mask[top + row, left:]
        own = errors[row + _RADIUS, _RADIUS:]
        for x in range(width):
            own[x] = high - levels[x] if inside[x] else own[x]

    down, column_totals = np.empty(errors.shape[1]), np.zeros(width)
    for row in range(height):
        window, inside = errors[row:], mask[top + row, left:]
        for x in range(down.size):
            smoothed = 0.0
            for tap in range(2 * _RADIUS + 1):
                smoothed += gaussian[tap] * window[tap, x]
            down[x] = smoothed
        own = errors[row + _RADIUS, _RADIUS:]
        for x in range(width):
            smoothed = 0.0
            for tap in range(2 * _RADIUS + 1):
                smoothed += gaussian[tap] * down[np.uint64(x + tap)]
            column_totals[x] += inside[x] * (smoothed if smoothed < own[x] else own[x])
    total = 0.0
    for x in range(width):
        total += column_totals[x]
    return total
