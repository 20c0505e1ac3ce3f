"""Image methods without training. Each is one function from an RGB frame to a map."""

from sodbench_baselines.classic import ft, gmr, mb, mc, rbd, smd

__all__ = ["ft", "gmr", "mb", "mc", "rbd", "smd"]
