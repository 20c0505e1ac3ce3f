"""What the page shows of one dataset."""

import base64
import io
import logging
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib as mpl
import numpy as np
from PIL import Image

from sodbench.catalog import METRICS
from sodbench.comparison import compare
from sodbench.errors import InputError, describe_together
from sodbench.plots.frames import ScoredFrame, frame_label, frame_metrics, worst_frames
from sodbench.plots.lines import CURVES, plot_curves
from sodbench.plots.panels import Panel, method_labels
from sodbench.plots.pictures import Locations, error_picture
from sodbench.plots.style import figure_bytes
from sodbench.result import Result
from sodbench.selection import headline_metric, shared_metrics
from sodbench.tables import Grid, make_table

log = logging.getLogger(__name__)

_PICTURE_PIXELS = 360
_NO_SCORE = np.iinfo(np.int16).min


@dataclass(frozen=True)
class Gallery:
    """A method's worst frames and their pictures; without pictures, `problem` says why."""

    method: str
    metric: str
    frames: list[ScoredFrame]
    pictures: list[str]
    problem: InputError | None = None


@dataclass(frozen=True)
class Section:
    """`differences` is a table, or the reason why there is none. `curves` is SVG."""

    title: str
    results: list[Result]
    metric: str
    intervals: Grid
    subsets: Grid | None
    differences: Grid | str
    curves: str
    videos: dict[str, Any]
    galleries: list[Gallery]


def build_section(
    panel: Panel, metric: str | None, locations: Locations, *, worst: int, resamples: int, seed: int
) -> Section:
    results = panel.results
    metrics = list(dict.fromkeys(name for result in results for name in result.scores))
    shared = [name for name in metrics if all(name in result.scores for result in results)]
    metric = shared_metrics(results, metric)[0] if metric else headline_metric(shared or metrics)
    galleries = [_gallery(result, metric, locations, worst) for result in results if worst]
    if problems := describe_together(one.problem for one in galleries if one.problem):
        log.warning("The report lacks pictures of the worst frames: %s", problems)
    has_subsets = any(result.subsets for result in results)
    return Section(
        title=panel.title,
        results=results,
        metric=METRICS[metric].label,
        intervals=make_table(
            results, subsets=[], intervals=True, resamples=resamples, seed=seed
        ).grid,
        subsets=make_table(results, metrics=metric).grid if has_subsets else None,
        differences=_differences(results, metric, resamples, seed),
        curves=_curves(results),
        videos=_video_scores(panel, metrics, metric),
        galleries=[gallery for gallery in galleries if gallery.frames],
    )


def _differences(results: Sequence[Result], metric: str, resamples: int, seed: int) -> Grid | str:
    if len(results) < 2:
        return ""
    try:
        return compare(
            results, metrics=metric, shared_videos=True, resamples=resamples, seed=seed
        ).grid()
    except InputError as error:
        return f"No test was made: {error}."


def _curves(results: Sequence[Result]) -> str:
    if not all(result.curves for result in results):
        return ""
    with mpl.rc_context({"svg.fonttype": "none"}):  # The browser's fonts cover every script.
        svg = figure_bytes(plot_curves(results, CURVES), "svg").decode()
    return svg[svg.index("<svg") : svg.index("<metadata>")] + svg.partition("</metadata>")[2]


def _video_scores(panel: Panel, metrics: Sequence[str], first: str) -> dict[str, Any]:
    """For the page's script. Each metric is a deflated matrix of methods by videos, in thousandths:
    as table cells, thousands of videos would make the page large and slow."""
    videos = list(dict.fromkeys(video for result in panel.results for video in result.video_names))
    column = {video: index for index, video in enumerate(videos)}
    columns = [[column[video] for video in result.video_names] for result in panel.results]

    def packed(metric: str) -> str:
        scores = np.full((len(panel.results), len(videos)), np.nan)
        for row, result in enumerate(panel.results):
            if metric in result.scores:
                scores[row, columns[row]] = result.video_scores(metric)
        thousandths = np.nan_to_num(np.rint(scores * 1000), nan=_NO_SCORE).astype("<i2")
        return base64.b64encode(zlib.compress(thousandths.tobytes())).decode()

    return {
        "videos": videos,
        "methods": list(method_labels([panel]).values()),
        "missing": _NO_SCORE,
        "first": metrics.index(first),
        "metrics": [
            {
                "label": METRICS[name].label,
                "higherIsBetter": METRICS[name].higher_is_better,
                "scores": packed(name),
            }
            for name in metrics
        ],
    }


def _gallery(result: Result, metric: str, locations: Locations, count: int) -> Gallery:
    if not (available := frame_metrics([result])):
        return Gallery(result.method, "", [], [])
    metric = metric if metric in available else headline_metric(available)
    frames, label = worst_frames(result, metric, count), frame_label(metric)
    try:
        examples = locations.examples(result)
        loaded = (examples.load(one.video, one.frame) for one in frames)
        pictures = [_data_url(error_picture(example, _PICTURE_PIXELS)) for example in loaded]
    except InputError as problem:
        return Gallery(result.method, label, frames, [], problem)
    return Gallery(result.method, label, frames, pictures)


def _data_url(picture: Image.Image) -> str:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=80, subsampling=0)  # Subsampling would grey thin errors.
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"
