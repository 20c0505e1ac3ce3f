"""Which prediction belongs to which mask, for every dataset and command."""

from sodbench.pairing.folders import NothingMatchesError
from sodbench.pairing.pairs import Pairing, pair

__all__ = ["NothingMatchesError", "Pairing", "pair"]
