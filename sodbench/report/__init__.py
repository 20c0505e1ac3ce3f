"""One HTML file that holds all there is to see in a set of results."""

from sodbench.report.page import write_report

__all__ = ["write_report"]
