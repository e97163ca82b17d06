"""Time and peak memory of a call, and the Markdown tables that report them."""

import ctypes
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Call = Callable[[], Any]

PROCESS = Path("/proc/self")
SETTLE = 0.15  # seconds until the BLAS threads of the previous call have stopped spinning


def seconds(call: Call, budget: float = 0.03) -> float:
    """The median over as many calls as fit in `budget`, and at least one."""
    times: list[float] = []
    while sum(times) < budget:
        began = time.perf_counter()
        call()
        times.append(time.perf_counter() - began)
    return float(np.median(times))


def alternating(*calls: Call, rounds: int = 7, budget: float = 6.0) -> list[float]:
    """The median seconds of each call, taking turns, so that a slow spell hits them all alike."""
    times: list[list[float]] = []
    while len(times) < 3 or (len(times) < rounds and np.sum(times) < budget):
        times.append([time.sleep(SETTLE) or seconds(call) for call in calls])
    return np.median(times, axis=0).tolist()


def with_peak(call: Call) -> tuple[Any, int, float]:
    """The result, the most bytes held at once beyond the inputs, and the seconds of a first call.

    The process's high-water mark (on Linux only) misses small amounts, and tracemalloc misses what
    compiled code allocates by itself. Unless the first is large, the greater of the two counts.
    """
    if PROCESS.exists():
        ctypes.CDLL(None).malloc_trim(0)  # hands back freed memory, which would be reused unseen
        (PROCESS / "clear_refs").write_text("5")  # resets the mark
    before, began = _high_water_mark(), time.perf_counter()
    result = call()
    taken, peak = time.perf_counter() - began, _high_water_mark() - before
    if peak < 100e6:
        tracemalloc.start()
        call()
        peak = max(peak, tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    return result, peak, taken


def _high_water_mark() -> int:
    if not PROCESS.exists():
        return 0
    return 1024 * int((PROCESS / "status").read_text().split("VmHWM:")[1].split()[0])


def digits(value: float, count: int = 3) -> str:
    return f"{float(f'{value:.{count}g}'):g}"


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*names: str) -> None:
    print()
    print_row(*names)
    print("|---" * len(names) + "|")
