"""The three saliency cues of one frame (section IV-B)."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache, partial

import cv2
import numpy as np

from sodbench.baseline import Array, Layers
from sodbench_baselines.parts.scaling import is_flat, to_bytes
from sodbench_baselines.ssa.motion import describe_motion, flicker, optical_flow, velocity
from sodbench_baselines.ssa.object_cue import object_cue
from sodbench_baselines.ssa.pixel_cue import pixel_cue
from sodbench_baselines.ssa.proposals import propose
from sodbench_baselines.ssa.superpixel_cue import superpixel_cue

CUES = ("pixel", "superpixel", "object")
CUES_VERSION = "1"
"""Raise it when a cue changes, so that no run resumes from the old ones."""
LONGER_SIDE = 400

CuesOfFrame = Callable[[int], Layers]
Stopwatch = Callable[[str], AbstractContextManager[object]]


def cue_extractor(frames: Sequence[Array], stage: Stopwatch = nullcontext) -> CuesOfFrame:
    """From a frame's index to its cues, by name, and its "flow" to the next frame.

    Cues are in 8 bits and flow in half precision, which is compact enough to keep on disk.
    """
    return partial(_extract, frames, lru_cache(2)(partial(optical_flow, frames)), stage)


def _extract(
    frames: Sequence[Array], flow_of: Callable[[int], Array], stage: Stopwatch, index: int
) -> Layers:
    with stage("reading"):  # In order, which spares a video file a seek.
        around = {i: frames[i] for i in range(max(0, index - 1), min(index + 2, len(frames)))}
        frame = around[index]
    with stage("optical flow"):
        motion = describe_motion(velocity(flow_of, index), flicker(frames, index))
        layers = {"flow": flow_of(index).astype(np.float16)}
    if is_flat(frame):
        return layers | dict.fromkeys(CUES, np.zeros(frame.shape[:2], np.uint8))
    with stage("pixel cue"):
        lab = cv2.cvtColor(frame, cv2.COLOR_RGB2Lab)
        hsv = cv2.cvtColor(frame, cv2.COLOR_RGB2HSV_FULL)
        layers["pixel"] = to_bytes(pixel_cue(lab, hsv, motion.xyt))
    with stage("superpixel cue"):
        superpixels, appearance = superpixel_cue(frame)
        layers["superpixel"] = to_bytes(appearance).take(superpixels.labels)
    with stage("object proposals"):
        proposals = propose(superpixels, motion, appearance)
    with stage("object cue"):
        votes = object_cue(superpixels, proposals, lab, hsv, motion.xyt)
        layers["object"] = to_bytes(votes).take(superpixels.labels)
    return layers
