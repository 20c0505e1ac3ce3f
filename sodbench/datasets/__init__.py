"""Datasets as they were downloaded: their videos, masks, frames, splits and subsets."""

from sodbench.datasets.model import Dataset, Keyframe, Video
from sodbench.datasets.opening import open_dataset, open_datasets

__all__ = ["Dataset", "Keyframe", "Video", "open_dataset", "open_datasets"]
