"""Large tables are worked a block of rows at a time: small enough for the cache, on every core."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import copy_context
from functools import cache
from threading import Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from rbflab.progress import progress

Result = TypeVar("Result")

BLOCK_ENTRIES = 2**16  # a block of this many floats stays in the processor's cache
TASK_ENTRIES = 2**21  # a few milliseconds of work, which repay handing it to a thread
MOST_THREADS = 8  # more would only queue for Python's interpreter
MOST_THREADED_ORDER = 12_000

_in_charge = Lock()


def row_blocks(rows: int, columns: int, entries: int = BLOCK_ENTRIES) -> list[slice]:
    """Slices that walk through a rows × columns table, about `entries` entries at a time."""
    step = max(16, entries // max(columns, 1))
    return [slice(start, start + step) for start in range(0, rows, step)]


def across_cores(work: Callable[[slice], Result], shares: list[slice]) -> Iterator[Result]:
    """The result of `work` on each share of the rows, in order, whatever the number of cores."""
    if len(shares) == 1:
        yield work(shares[0])
        return
    caller = copy_context()  # which holds np.errstate
    with one_blas_thread() as cores, ThreadPoolExecutor(min(cores, MOST_THREADS)) as pool:
        results = pool.map(lambda share: caller.copy().run(work, share), shares)
        try:
            yield from progress(results, "Working through the rows", len(shares))
        finally:
            pool.shutdown(cancel_futures=True)  # or Ctrl-C would wait for all the rest


def fill_across_cores(fill: Callable[[slice], None], rows: int, columns: int) -> None:
    """Call `fill` on each share of the rows of a table."""
    list(across_cores(fill, row_blocks(rows, columns, TASK_ENTRIES)))


@contextmanager
def one_blas_thread() -> Iterator[int]:
    """Hold BLAS to one thread for a while, and give the number that it was allowed.

    On many small matrices its threads spend their time waiting for each other, and for ours.
    """
    if not _in_charge.acquire(blocking=False):  # a caller, or another thread, has the cores
        yield 1
        return
    try:
        allowed = [library["num_threads"] for library in _blas().info()]
        with _blas().limit(limits=1):
            yield min(allowed, default=os.cpu_count() or 1)
    finally:
        _in_charge.release()


def safe_for_symmetric(order: int) -> AbstractContextManager[object]:
    """Wrap AᵀA or a Cholesky factorization of this order, which BLAS may not survive if it is huge.

    On some processors, OpenBLAS's threaded version overruns a buffer from about order 15,000.
    """
    return one_blas_thread() if order > MOST_THREADED_ORDER else nullcontext()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
