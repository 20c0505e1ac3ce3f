"""What a dataset holds: its statistics, its average annotation map, and whether it is whole.

The figures are in `sodbench.describing.figures`, which loads matplotlib.
"""

from sodbench.describing.average_maps import AverageMap, average_annotation_maps
from sodbench.describing.statistics import Statistics, dataset_statistics
from sodbench.describing.tables import statistics_grid
from sodbench.describing.verification import Verification, verify_dataset

__all__ = [
    "AverageMap",
    "Statistics",
    "Verification",
    "average_annotation_maps",
    "dataset_statistics",
    "statistics_grid",
    "verify_dataset",
]
