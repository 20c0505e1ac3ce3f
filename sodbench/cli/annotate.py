"""`sodbench annotate`: salient-object masks from label maps and eye fixations."""

import argparse
import json
import sys
from dataclasses import asdict

from sodbench.annotation import annotate, scores_grid
from sodbench.annotation.density import THRESHOLD
from sodbench.annotation.gaze_files import PER_SECOND
from sodbench.cli.options import add_jobs_option
from sodbench.tables.output import TEXT_FORMATS, render_grid


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def add_required(option: str, metavar: str, help: str) -> None:
        parser.add_argument(option, required=True, metavar=metavar, help=help)

    add_required("--labels", "DIR", "<video>/<frame number>.png, or one video's; 0 is unlabelled")
    add_required("--fixations", "CSV_OR_DIR", "rows of subject, t, x, y; or a VIDEO.csv for each")
    add_required("--fps", "RATE_OR_CSV", "frames per second; or rows of video, fps")
    add_required("--out", "DIR", "the dataset to write")
    parser.add_argument(
        "--threshold",
        type=float,
        default=THRESHOLD,
        metavar="X",
        help="objects that score above this are salient (default: %(default)g)",
    )
    parser.add_argument(
        "--keep-all",
        action="store_true",
        help="keep keyframes without a salient object, or with one in several parts",
    )
    parser.add_argument("--format", choices=("json", *TEXT_FORMATS), default="table")
    add_jobs_option(parser)

    units = parser.add_argument_group("units of the inputs")
    units.add_argument(
        "--first-frame", type=int, default=0, metavar="N", help="the number at time 0 (default: 0)"
    )
    units.add_argument(
        "--time-unit", choices=PER_SECOND, help="for columns that name none (default: s)"
    )
    units.add_argument(
        "--coordinates", choices=("pixels", "fractions"), help="of the frame (default: pixels)"
    )
    units.add_argument(
        "--sampling-rate", type=float, metavar="HZ", help="(default: measured from the times)"
    )


def run(args: argparse.Namespace) -> int:
    videos = annotate(
        args.labels,
        args.fixations,
        args.out,
        fps=args.fps,
        threshold=args.threshold,
        keep_all=args.keep_all,
        first_frame=args.first_frame,
        time_unit=args.time_unit,
        coordinates=args.coordinates,
        sampling_rate=args.sampling_rate,
        jobs=args.jobs,
    )
    if args.format == "json":
        print(json.dumps([asdict(video) for video in videos], indent=2))
    else:
        sys.stdout.write(render_grid(scores_grid(videos), args.format))
    return 0
