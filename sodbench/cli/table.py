"""`sodbench table`: a paper's table, from saved results and published scores."""

import argparse
import sys
from pathlib import Path

from sodbench.cli.options import comma_separated
from sodbench.cli.saved import (
    add_pairs_option,
    add_quoting_options,
    add_rename_option,
    add_resampling_options,
    add_results_argument,
    by_method,
    load_results,
    refuse_overwriting,
    terminal_has_color,
)
from sodbench.errors import InputError
from sodbench.tables import FORMATS, make_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_results_argument(parser, required=False)
    add_quoting_options(parser)
    parser.add_argument("--format", choices=FORMATS, help="(default: as --out ends, or table)")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write here, instead of printing")

    choice = parser.add_argument_group("rows and columns")
    for name in ("methods", "datasets", "subsets", "metrics"):
        special = '; or "all" or "none"' * (name == "subsets")
        choice.add_argument(
            f"--{name}", type=comma_separated, metavar="A,B", help=f"these, in this order{special}"
        )
    choice.add_argument("--sort", metavar="METRIC", help="the best first, within each category")
    choice.add_argument("--no-categories", action="store_true", help="do not group the rows")
    choice.add_argument("--transpose", action="store_true", help="methods as columns")
    choice.add_argument("--intervals", action="store_true", help="add 95%% bootstrap intervals")
    add_resampling_options(choice)

    look = parser.add_argument_group("look")
    add_rename_option(look)
    add_pairs_option(look, "--category", "METHOD=CATEGORY", "such as ours=V+U")
    add_pairs_option(look, "--cite", "METHOD=KEY", "cite a BibTeX key after the name")
    look.add_argument("--venues", action="store_true", help="add the venue and year, where known")
    look.add_argument("--digits", type=int, default=3, metavar="N", help="(default: 3)")
    look.add_argument(
        "--top", type=int, choices=range(4), help="scores marked per column (default: 3)"
    )
    look.add_argument(
        "--style",
        choices=("color", "bw"),
        default="color",
        help="red, green and blue; or bold and underline",
    )
    look.add_argument("--heading", metavar="TEXT", help="above the methods' names")
    look.add_argument("--caption", metavar="TEXT")
    look.add_argument("--label", default="", metavar="KEY", help="for LaTeX's \\ref")
    look.add_argument("--standalone", action="store_true", help="LaTeX as a whole document")


def run(args: argparse.Namespace) -> int:
    refuse_overwriting([args.out], args.quoted)
    results = load_results(args.results, outputs=[args.out])
    table = make_table(
        results,
        published=args.published,
        quoted=args.quoted,
        methods=args.methods or None,
        datasets=args.datasets or None,
        subsets=[] if args.subsets == ["none"] else args.subsets,
        metrics=args.metrics or None,
        sort=args.sort,
        side_by_side=args.side_by_side,
        names=by_method(args.rename, results),
        categories=by_method(args.category, results),
        citations=by_method(args.cite, results),
        grouped=not args.no_categories,
        venues=args.venues,
        intervals=args.intervals,
        resamples=args.resamples,
        seed=args.seed,
        digits=args.digits,
        top=args.top,
        style=args.style,
        heading=args.heading,
        caption=args.caption,
        label=args.label,
        transpose=args.transpose,
    )
    if table.absent:
        raise InputError(f"--methods: there are no scores for {table.absent[0]!r}")
    if args.out:
        table.save(args.out, args.format, standalone=args.standalone)
    else:
        color = terminal_has_color()
        sys.stdout.write(
            table.render(args.format or "table", color=color, standalone=args.standalone)
        )
    return 0
