from sodbench.cli import program

raise SystemExit(program())
