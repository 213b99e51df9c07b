"""Who gets the cores, and that BLAS gets them back."""

import os
import subprocess
import sys
import threading
from textwrap import dedent

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from svmlib.solvers.support.threads import own_threads, parallel_map


def blas():
    pools = threadpool_info()
    return {p["num_threads"] for p in pools if p["user_api"] == "blas"}


def in_a_new_process(code):
    """Which libraries are loaded, and who limits them, is process-wide."""
    command = [sys.executable, "-c", dedent(code)]
    env = {**os.environ, "OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "2"}
    return subprocess.check_output(command, env=env, text=True).splitlines()


@pytest.mark.parametrize("limit", [1, 2])
def test_threads_follow_the_blas_limit_and_give_it_back(limit):
    with threadpool_limits(limit):
        before = blas()
        with own_threads() as threads:
            assert threads == limit and blas() == {1}
        assert blas() == before


def test_the_serial_blas_that_comes_with_cvxpy_costs_no_thread():
    printed = in_a_new_process("""
        import scs, threadpoolctl
        from svmlib.solvers.support.threads import own_threads
        with threadpoolctl.threadpool_limits(2), own_threads() as threads:
            print(threads)
    """)
    assert printed == ["2"]


def test_blas_is_given_back_when_fits_in_two_threads_overlap():
    before, after = in_a_new_process("""
        from concurrent.futures import ThreadPoolExecutor
        from threadpoolctl import threadpool_info
        from svmlib.solvers.support.threads import own_threads

        print(sorted(pool["num_threads"] for pool in threadpool_info()))
        fits = [(ThreadPoolExecutor(1), own_threads()) for _ in range(2)]
        for thread, fit in fits:
            thread.submit(fit.__enter__).result()
        for thread, fit in fits:
            thread.submit(fit.__exit__, None, None, None).result()
        print(sorted(pool["num_threads"] for pool in threadpool_info()))
    """)
    assert before == after


def test_a_failure_in_any_thread_reaches_the_caller():
    with threadpool_limits(2):
        assert parallel_map(abs, range(-50, 0)) == list(range(50, 0, -1))
        with pytest.raises(ZeroDivisionError):
            parallel_map(lambda k: 1 / k, range(-50, 50))


def test_no_more_threads_work_than_the_memory_allows():
    def name(_):
        sum(range(200_000))  # long enough for a helper to wake
        return threading.get_ident()

    with threadpool_limits(4):
        assert len(set(parallel_map(name, range(40), most_threads=1))) == 1
