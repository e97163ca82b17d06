"""What the machine cannot hold: matrices too large for memory, numbers too large for float64."""

import math
from collections.abc import Callable
from decimal import Decimal
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

MEMORY_LIMIT = 4e9  # bytes that one dense matrix may take
OVERFLOW = "The calculation overflows float64. Change the units, so that the values are nearer 1."


def require_memory(rows: int, columns: int, instead: str) -> None:
    """Refuse a dense matrix past MEMORY_LIMIT before any work is done; `instead` is the remedy.

    The sizes may be integers of any length. Count a path, or any stack, as a row for each layer.
    """
    rows, columns = int(rows), int(columns)  # NumPy's integers would wrap around
    if (needed := 8 * rows * columns) > MEMORY_LIMIT:
        raise ValueError(
            f"A {readable(rows)} × {readable(columns)} matrix would need "
            f"{readable(Decimal(needed) / 10**9, decimals=1)} GB of memory, "
            f"and the limit is {MEMORY_LIMIT / 1e9:g} GB. {instead}"
        )


def refuses_overflow(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Decorate a public function, so that overflow gives one clear error and no warnings.

    A result that is a float, an array or a tuple of them goes through `finite`. Call that yourself
    on what you store in an object, and on what you pass to SciPy or to another public function.
    """
    quiet = np.errstate(all="ignore")(function)

    @wraps(function)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        try:
            return finite(quiet(*args, **kwargs))
        except (OverflowError, ZeroDivisionError) as error:  # from Python's own floats
            raise ValueError(OVERFLOW) from error

    return guarded


def finite(result: Result) -> Result:
    """What was computed from finite input, unless it overflowed. See `refuses_overflow`."""
    part: Any
    for part in result if isinstance(result, tuple) else [result]:
        if isinstance(part, np.ndarray) and part.dtype.kind == "f":
            part = 0.0 if np.isfinite(part).all() else math.inf
        if isinstance(part, float) and not math.isfinite(part):
            raise ValueError(OVERFLOW)
    return result


def readable(number: int | Decimal, decimals: int = 0) -> str:
    """12,345 or 1.2e+345. A float could not hold every size that can be asked for."""
    return format(Decimal(number), f",.{decimals}f" if number < 10**16 else ".1e")
