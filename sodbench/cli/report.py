"""`sodbench report`: one HTML file with tables, curves, intervals and the worst frames."""

import argparse
import logging
from pathlib import Path

from sodbench.cli.saved import (
    add_image_options,
    add_quoting_options,
    add_rename_option,
    add_resampling_options,
    add_results_argument,
    by_method,
    load_results,
    refuse_overwriting,
    renamed,
)

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The first result on a dataset is the baseline for the others."
    add_results_argument(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.html")
    parser.add_argument("--title", default="sodbench report", metavar="TEXT")
    add_quoting_options(parser)
    parser.add_argument(
        "--metric", help="for the tests and the worst frames (default: the one papers rank by)"
    )
    parser.add_argument(
        "--worst", type=int, default=6, metavar="N", help="frames shown per method (default: 6)"
    )
    add_image_options(parser)
    add_rename_option(parser)
    add_resampling_options(parser)


def run(args: argparse.Namespace) -> int:
    from sodbench.report import write_report  # So that --help does without matplotlib.

    refuse_overwriting([args.out], args.quoted)
    results = renamed(args, load_results(args.results, outputs=[args.out]))
    write_report(
        results,
        args.out,
        title=args.title,
        published=args.published,
        quoted=args.quoted,
        side_by_side=args.side_by_side,
        metric=args.metric,
        worst=args.worst,
        gt=args.gt,
        pred=by_method(args.pred, results),
        resamples=args.resamples,
        seed=args.seed,
    )
    log.info("Wrote %s", args.out)
    return 0
