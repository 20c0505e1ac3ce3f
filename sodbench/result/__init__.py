"""Results, in memory and on disk."""

from sodbench.result.model import Result, Source, load_result

__all__ = ["Result", "Source", "load_result"]
