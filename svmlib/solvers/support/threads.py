"""Share independent tasks among as many threads as BLAS is allowed.

Following BLAS's limit means that joblib, ``OMP_NUM_THREADS`` and
threadpoolctl all govern svmlib too. While our threads run, BLAS itself is
held to one thread, so the cores are never oversubscribed.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TypeVar

import scipy.linalg  # noqa: F401  (loads the BLAS that compiled code calls)
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")
SERIAL = "disabled", "sequential"
_controller = cache(ThreadpoolController)


class _Team:
    """The process's helper threads, and who is using them."""

    def __init__(self) -> None:
        self.pool = ThreadPoolExecutor(os.cpu_count(), "svmlib")
        self.lock = threading.Lock()
        self.size = 1
        self.holds_blas = False
        self.this_thread = threading.local()


_team = _Team()
if hasattr(os, "register_at_fork"):  # threads do not survive a fork
    os.register_at_fork(after_in_child=lambda: _Team.__init__(_team))


@contextmanager
def own_threads() -> Iterator[int]:
    """Take the cores from BLAS; yield how many this thread may use."""
    # Only the thread that set a limit may lift it, so that thread does so
    # even if a fit in another is still running.
    with ExitStack() as stack:
        with _team.lock:
            if not _team.holds_blas:
                _team.size = _allowance()
                stack.callback(setattr, _team, "holds_blas", False)
                _team.holds_blas = True
                for pool in _controller().lib_controllers:
                    if pool.user_api == "blas":
                        stack.callback(pool.set_num_threads, pool.num_threads)
                        pool.set_num_threads(1)
        yield 1 if _failures() is not None else _team.size


def _allowance() -> int:
    """The strictest limit on any library that can use threads at all."""
    # cvxpy, for one, loads a BLAS that was built without them.
    limits = [
        pool.num_threads
        for pool in _controller().lib_controllers
        if getattr(pool, "threading_layer", "") not in SERIAL
    ]
    return min(limits, default=1)


def _limit_this_thread() -> None:
    """MKL and OpenMP keep a limit for each thread, so a helper sets it."""
    with _team.lock:
        for pool in _controller().lib_controllers if _team.holds_blas else ():
            layer = getattr(pool, "threading_layer", "")
            if pool.internal_api == "mkl" or layer == "openmp":
                pool.set_num_threads(1)


def checkpoint() -> None:
    """Give up if a sibling task has failed or the user pressed Ctrl-C."""
    if _failures():
        raise CancelledError


def parallel_map(
    task: Callable[[Item], Result],
    items: Sequence[Item],
    share: bool = True,
    most_threads: int | None = None,
) -> list[Result]:
    """``[task(item) for item in items]``; calls nested in it stay serial."""
    if not share:
        return [task(item) for item in items]
    with own_threads() as threads:
        threads = min(threads, len(items), most_threads or threads)
        if threads <= 1:
            return [task(item) for item in items]
        results: list[Any] = [None] * len(items)
        failures: list[BaseException] = []
        queue = iter(range(len(items)))

        def work() -> None:
            _team.this_thread.failures = failures
            try:
                for k in queue:
                    checkpoint()
                    results[k] = task(items[k])
            except BaseException as failure:
                failures.append(failure)
            finally:
                _team.this_thread.failures = None

        def help_out() -> None:
            _limit_this_thread()
            work()

        helpers = [_team.pool.submit(help_out) for _ in range(threads - 1)]
        try:
            work()
            for helper in helpers:
                if not helper.cancel():
                    helper.result()
        except BaseException as interruption:
            failures.append(interruption)
        if failures:
            raise failures[0]
        return results


def _failures() -> list[BaseException] | None:
    return getattr(_team.this_thread, "failures", None)
