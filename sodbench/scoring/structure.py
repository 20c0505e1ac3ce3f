"""The S-measure (Fan et al., ICCV 2017), from counts of grey levels in four quadrants.

Sums are whole numbers, so a flat quadrant has a variance of exactly 0.
"""

from math import sqrt
from typing import Any, NamedTuple

from numpy.typing import NDArray

from sodbench.catalog import EPSILON
from sodbench.scoring.scale import LEVELS, Scale

_POWERS = LEVELS[:, None] ** (0, 1, 2)


class _Sums(NamedTuple):
    """Over some pixels: their number, the sum of their levels, and that of the squares."""

    count: int
    total: int
    squares: int

    def measured_from(self, origin: int) -> "_Sums":
        squares = self.squares - 2 * origin * self.total + self.count * origin**2
        return _Sums(self.count, self.total - self.count * origin, squares)

    @property
    def scatter(self) -> float:
        """The sum of squared deviations from the mean."""
        return (self.count * self.squares - self.total**2) / self.count


def split_at(position_sum: int, area: int, rounding: str) -> int:
    """The first row or column past the mask's centroid."""
    if not area:
        return 0
    whole, twice_rest = position_sum // area, 2 * (position_sum % area)
    tie_goes_up = rounding == "half-up" or whole % 2 == 1
    return whole + 1 + (twice_rest > area or (twice_rest == area and tie_goes_up))


def s_measure(counts: NDArray[Any], scale: Scale) -> float:
    low, span = scale
    quadrants = [
        (_Sums(*off).measured_from(low), _Sums(*on).measured_from(low))
        for off, on in (counts @ _POWERS).tolist()
    ]
    off, on = (_pooled(*side) for side in zip(*quadrants, strict=True))
    pixels = off.count + on.count
    mean: float = (off.total + on.total) / (span * pixels)
    if not on.count:
        return 1 - mean
    if not off.count:
        return mean
    objects = sum(side.count * _object(side, span) for side in (on, off.measured_from(span)))
    regions = sum(_weighted_similarity(*quadrant, span) for quadrant in quadrants)
    return max(0.0, (objects + regions) / (2 * pixels))


def _pooled(*parts: _Sums) -> _Sums:
    return _Sums(*map(sum, zip(*parts, strict=True)))


def _object(side: _Sums, span: int) -> float:
    mean = abs(side.total) / (span * side.count)
    deviation = sqrt(side.scatter / (side.count - 1)) / span if side.count > 1 else 0
    return 2 * mean / (mean**2 + 1 + deviation + EPSILON)


def _weighted_similarity(off: _Sums, on: _Sums, span: int) -> float:
    """The structural similarity of map and mask in one quadrant, times its pixels."""
    whole = _pooled(off, on)
    pixels = whole.count
    if not pixels:
        return 0
    x, y = whole.total / (span * pixels), on.count / pixels
    divisor = pixels - 1 + EPSILON
    variances = (whole.scatter / span**2 + on.count * off.count / pixels) / divisor
    covariance = (pixels * on.total - whole.total * on.count) / (span * pixels) / divisor
    agreement, spread = 4 * x * y * covariance, (x**2 + y**2) * variances
    return pixels * (agreement / (spread + EPSILON) if agreement else spread == 0)
