"""Evaluation for salient object detection, in videos and images."""

__version__ = "0.1.0"
