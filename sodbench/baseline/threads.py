"""How a process is set up while it runs a method."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

# The limits hold for the whole process, and a Dask worker runs several tasks in one. So the first
# to enter sets them, and the last to leave lifts them.
_lock = threading.Lock()
_limits = ExitStack()
_users = 0


@contextmanager
def one_thread() -> Iterator[None]:
    """Threads would change the order of sums, and with it the maps, and compete with the jobs."""
    global _users
    with _lock:
        if not _users:
            _keep_freed_memory()
            _limits.enter_context(threadpool_limits(1))
            _limits.callback(cv2.setNumThreads, cv2.getNumThreads())
            cv2.setNumThreads(1)
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limits.close()


def _keep_freed_memory() -> None:
    """Once it has freed a large block, glibc keeps smaller ones for reuse (mallopt(3)).

    Until then each frame's arrays are paged in anew, which takes a tenth of SSA's time.
    """
    np.empty(30 * 2**20, np.uint8)
