"""Tables of scores: methods as rows, and a group of columns for each dataset or subset."""

import logging
import math
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sodbench.catalog import METRICS
from sodbench.entries import entries_of
from sodbench.result import Result
from sodbench.tables.blocks import (
    Block,
    RowKey,
    arrange,
    row_key,
    titles,
)
from sodbench.tables.grid import DASH, Cell, Footnote, Grid, Style, format_score, make_grid
from sodbench.tables.output import format_of, render_grid, save_grid

log = logging.getLogger(__name__)

_MOST_SUBSETS_ON_A_PAGE = 4
_PAGE_FORMATS = ("latex", "markdown")


@dataclass(frozen=True)
class Table:
    """What `make_table` gives. `grid` has every column; `page` leaves out a crowd of subsets that
    was not asked for, and is what LaTeX and Markdown show."""

    grid: Grid
    page: Grid

    def render(
        self, format: str = "table", *, color: bool = False, standalone: bool = False
    ) -> str:
        """As "table" for a terminal, "markdown", "csv" or "latex". The text ends in a newline."""
        return render_grid(self._for(format), format, color=color, standalone=standalone)

    def save(
        self, path: str | os.PathLike[str], format: str | None = None, *, standalone: bool = False
    ) -> None:
        """Write a .txt, .md, .csv, .tex or .xlsx file."""
        format = format or format_of(path)
        save_grid(self._for(format), path, format, standalone=standalone)

    def __str__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        """How a notebook shows it."""
        return render_grid(self.page, "markdown")

    def _for(self, format: str) -> Grid:
        if format not in _PAGE_FORMATS:
            return self.grid
        if self.page is not self.grid:
            log.info("The subsets are too many for a page; choose with sodbench table --subsets.")
        return self.page


def make_table(
    results: Result | Iterable[Result] = (),
    *,
    methods: Sequence[str] | None = None,
    datasets: Sequence[str] | None = None,
    subsets: Sequence[str] | None = None,
    metrics: Sequence[str] | None = None,
    side_by_side: bool = False,
    digits: int = 3,
    top: int = 3,
    style: Style = "color",
    heading: str = "Method",
    caption: str = "",
    label: str = "",
    transpose: bool = False,
) -> Table:
    results = [results] if isinstance(results, Result) else list(results)
    entries = [entry for result in results for entry in entries_of(result)]
    blocks = arrange(entries, side_by_side=side_by_side)
    rows = [(m, False) for m in methods] if methods else list(dict.fromkeys(map(row_key, entries)))

    def grid(blocks: list[Block]) -> Grid:
        headings, groups = [Cell(heading)], [Cell()]
        body = [[Cell(row[0], footnotes=_footnotes(row, blocks))] for row in rows]
        for block, title in zip(blocks, titles(blocks), strict=True):
            for name in metrics or block.metrics:
                headings.append(Cell(METRICS[name].label, METRICS[name].latex))
                groups.append(Cell(title))
                values = [
                    block.entries[row].scores.get(name, math.nan)
                    if row in block.entries
                    else math.nan
                    for row in rows
                ]
                texts = [format_score(value, digits) for value in values]
                printed = [float(text) for text in texts if text != DASH]
                best = sorted(set(printed), reverse=METRICS[name].higher_is_better)[:top]
                for cells, text in zip(body, texts, strict=True):
                    ranked = text != DASH and len(printed) > 1 and float(text) in best
                    cells.append(Cell(text, rank=best.index(float(text)) + 1 if ranked else None))
        notes = [f"{setting}." for setting in dict.fromkeys(block.setting for block in blocks)]
        made = make_grid(
            headings, body, groups=groups, notes=notes, caption=caption, label=label, style=style
        )
        return made.transposed() if transpose else made

    crowds = Counter(block.setting for block in blocks if block.subset)
    few = [b for b in blocks if not b.subset or crowds[b.setting] <= _MOST_SUBSETS_ON_A_PAGE]
    whole = grid(blocks)
    return Table(whole, whole if few == blocks else grid(few))


def _footnotes(row: RowKey, blocks: list[Block]) -> tuple[Footnote, ...]:
    return tuple(
        Footnote(f"Partial coverage of {block.setting.title}: {block.entries[row].shortfall}.")
        for block in blocks
        if not block.subset and row in block.entries and block.entries[row].shortfall
    )
