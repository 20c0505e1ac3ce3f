"""Work spread over cores, or over whichever joblib backend is active."""

import os
import platform
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from sodbench.errors import InputError

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


class WorkerError(RuntimeError):
    """A worker died, so the outcome would be incomplete."""


def worker_count(jobs: int | None) -> int:
    """How many workers `jobs` stands for. None is the active backend's number, or all cores."""
    if jobs == 0:
        raise InputError("jobs cannot be 0: give the number of workers, or -1 for all cores")
    if jobs is not None and jobs > 0:
        return jobs
    from joblib import effective_n_jobs
    from joblib.parallel import get_active_backend

    return int(effective_n_jobs(jobs or get_active_backend()[1] or -1))


def run_tasks(
    function: Callable[[Task], Outcome],
    tasks: Sequence[Task],
    *,
    jobs: int | None = None,
    sizes: Sequence[int] | None = None,
    description: str = "",
    brief: bool = False,
    paths: Sequence[str] = (),
) -> Iterator[Outcome]:
    """Yield `function(task)` for each task, in order.

    On a terminal a progress bar counts `sizes`, the frames of each task. A `brief` job stays in
    this process, unless workers were asked for. Every worker must see the `paths`.
    """
    from tqdm import tqdm

    sizes = sizes or [1] * len(tasks)
    stays_here = jobs == 1 or (jobs != 0 and (len(tasks) < 2 or (brief and jobs is None)))
    if stays_here and not _backend_was_chosen():
        outcomes: Iterator[Outcome] = map(function, tasks)
    else:
        outcomes = _in_workers(partial(_run_seeing, paths, function), tasks, worker_count(jobs))
    with tqdm(total=sum(sizes), desc=description, unit="frame", disable=None, leave=False) as bar:
        for outcome, size in zip(outcomes, sizes, strict=True):
            bar.update(size)
            yield outcome


def _backend_was_chosen() -> bool:
    if "joblib" not in sys.modules:
        return False
    from joblib.parallel import LokyBackend, get_active_backend

    backend, jobs = get_active_backend()
    return jobs is not None or not isinstance(backend, LokyBackend)


def _run_seeing(paths: Sequence[str], function: Callable[[Task], Outcome], task: Task) -> Outcome:
    for path in paths:
        if not os.path.exists(path):
            raise InputError(
                f"the worker on {platform.node()} cannot see {path}; "
                "every worker needs the files at the same path"
            )
    return function(task)


def _in_workers(
    function: Callable[[Task], Outcome], tasks: Sequence[Task], workers: int
) -> Iterator[Outcome]:
    from joblib import Parallel, delayed

    parallel = Parallel(n_jobs=workers, return_as="generator", batch_size=1)
    with _interrupts_ignored():
        outcomes = parallel(delayed(function)(task) for task in tasks)
    try:
        for outcome in outcomes:  # noqa: UP028 - `yield from` would close it with a warning.
            yield outcome
    except BrokenExecutor as error:
        raise WorkerError(
            "a worker process died, perhaps for lack of memory; try fewer --jobs"
        ) from error
    finally:
        with warnings.catch_warnings(action="ignore"):  # joblib warns of cancelled tasks.
            outcomes.close()


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    """Workers started in here ignore Ctrl-C, and are stopped by their parent with no traceback."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
