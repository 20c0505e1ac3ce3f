"""Figures for a paper. Each function returns a matplotlib figure, which `save_figure` writes."""

from sodbench.plots.gallery import plot_grid
from sodbench.plots.lines import plot_curves, plot_series, plot_video
from sodbench.plots.style import save_figure

__all__ = ["plot_curves", "plot_grid", "plot_series", "plot_video", "save_figure"]
