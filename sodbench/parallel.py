"""Work spread over cores, or over whichever joblib backend is active."""

import signal
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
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
) -> Iterator[Outcome]:
    """Yield `function(task)` for each task, in order.

    On a terminal a progress bar counts `sizes`, the frames of each task.
    """
    from tqdm import tqdm

    sizes = sizes or [1] * len(tasks)
    workers = worker_count(jobs) if len(tasks) > 1 or jobs == 0 else 1
    outcomes = map(function, tasks) if workers == 1 else _in_workers(function, tasks, workers)
    with tqdm(total=sum(sizes), desc=description, unit="frame", disable=None, leave=False) as bar:
        for outcome, size in zip(outcomes, sizes, strict=True):
            bar.update(size)
            yield outcome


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
