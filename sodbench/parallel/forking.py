"""A joblib backend of forked workers.

They inherit the loaded kernels, which saves each of them a second of imports. Unlike joblib's own
forking backend, this one notices when a worker dies.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Any

from joblib.parallel import ParallelBackendBase


def can_fork() -> bool:
    """Another thread might hold a lock that the child would wait on for ever."""
    alone = threading.active_count() == 1 and not multiprocessing.current_process().daemon
    return alone and sys.platform == "linux"


class ForkBackend(ParallelBackendBase):  # type: ignore[misc]
    supports_retrieve_callback = True

    def effective_n_jobs(self, n_jobs: int) -> int:
        return n_jobs

    def configure(self, n_jobs: int = 1, parallel: Any = None, **_: Any) -> int:
        self._pool = ProcessPoolExecutor(n_jobs, multiprocessing.get_context("fork"), _start_worker)
        return n_jobs

    def submit(self, func: Callable[[], Any], callback: Any = None) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            # Python warns of the idle threads of BLAS libraries, which workers never call on.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                future = self._pool.submit(func)
        except RuntimeError as error:  # The pool is broken, and this may be its own thread.
            future.set_exception(error)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, future: Future[Any]) -> Any:
        return future.result()

    def terminate(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    gc.freeze()  # Collecting would copy the parent's memory.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
