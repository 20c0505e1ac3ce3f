"""Names for methods, from their paths."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from sodbench.datasets.known import is_dataset_name
from sodbench.errors import InputError
from sodbench.inputs.files import local_path
from sodbench.pairing.folders import PREDICTION_FOLDERS
from sodbench.sheets import plain

Path = str | os.PathLike[str]


def name_methods(paths: Sequence[Path], names: Sequence[str] | None = None) -> list[str]:
    """The given names, or the part of each path that tells it from the others."""
    if names is None:
        names = [_name_alone(paths[0])] if len(paths) == 1 else telling_parts(paths)
    if len(names) != len(paths) or not all(name.strip() for name in names):
        raise InputError(f"--name needs one name for each of the {len(paths)} methods")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"two methods are named {twice[0]!r}; tell them apart with --name")
    return list(names)


def telling_parts(paths: Sequence[Path]) -> list[str]:
    """ "runs/a/pred" and "runs/b/pred" give "a" and "b"."""
    parts = [_parts(local_path(path)) for path in paths]
    while min(map(len, parts)) > 1 and len({p[-1] for p in parts}) == 1 < len(set(parts)):
        parts = [p[:-1] for p in parts]
    depths = range(1, max(map(len, parts)) + 1)
    depth = next((d for d in depths if len({p[-d:] for p in parts}) == len(parts)), 1)
    return ["/".join(p[-depth:]) for p in parts]


def _name_alone(path: Path) -> str:
    """The last part that was typed, passing over such as "pred" and a dataset's name."""
    typed = [part for part in _parts(os.fspath(path).replace("\\", "/")) if plain(part)]
    telling = [p for p in typed if plain(p) not in PREDICTION_FOLDERS and not is_dataset_name(p)]
    return (telling or typed or _parts(local_path(path)))[-1]


def _parts(path: str) -> tuple[str, ...]:
    return PurePath(re.sub(r"(?i)\.zip$", "", path)).parts
