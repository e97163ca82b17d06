"""Large tables are worked a block of rows at a time: small enough for the cache, on every core."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from rbflab.progress import progress

Result = TypeVar("Result")

BLOCK_ENTRIES = 2**16  # a block of this many floats stays in the processor's cache
TASK_ENTRIES = 2**21  # a few milliseconds of work, which repay handing it to a thread
MOST_THREADS = 8  # more would only queue for Python's interpreter


def row_blocks(rows: int, columns: int, entries: int = BLOCK_ENTRIES) -> list[slice]:
    """Slices that walk through a rows × columns table, about `entries` entries at a time."""
    step = max(16, entries // max(columns, 1))
    return [slice(start, start + step) for start in range(0, rows, step)]


def across_cores(work: Callable[[slice], Result], rows: int, columns: int) -> list[Result]:
    """`work` on each share of the rows of a table. The shares do not depend on the machine."""
    shares = row_blocks(rows, columns, TASK_ENTRIES)
    if len(shares) == 1:
        return [work(shares[0])]
    return list(progress(_in_threads(work, shares), "Working through the rows", len(shares)))


def _in_threads(work: Callable[[slice], Result], shares: list[slice]) -> Iterator[Result]:
    caller = copy_context()  # which holds np.errstate
    with ThreadPoolExecutor(_threads()) as pool:
        yield from pool.map(lambda share: caller.copy().run(work, share), shares)


def _threads() -> int:
    """As many as NumPy is told to use, as in a parallel grid search, or else one for each core."""
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        if (told := os.environ.get(name, "")).isdigit() and int(told):
            return min(int(told), MOST_THREADS)
    return min(os.cpu_count() or 1, MOST_THREADS)
