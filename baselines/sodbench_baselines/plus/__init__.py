"""SSA+, this project's variant of SSA. It is not in the paper.

The cues and weights are SSA's. Three steps over a long span of frames replace its three-frame
average: `propagation`, `colour` and `edges`, joined in `pipeline`.
"""
