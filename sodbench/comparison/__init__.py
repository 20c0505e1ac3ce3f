"""Whether the difference between methods is real."""

from sodbench.comparison.outcome import Comparison, Difference
from sodbench.comparison.pairs import compare

__all__ = ["Comparison", "Difference", "compare"]
