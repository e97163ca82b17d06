"""The boundary: whatever a user passes becomes finite float64, or an error that says why not."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rbflab.limits import readable

Array = NDArray[np.float64]
Indices = NDArray[np.intp]


def as_numbers(values: Any, name: str) -> Array:
    """`values` as a finite float64 array of one or two dimensions. Never write into it."""
    if np.ma.isMaskedArray(values):
        values = np.ma.filled(values.astype(float), np.nan)
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is a sparse matrix; pass {name}.toarray().")
    try:
        raw = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name} has rows of different lengths.") from error
    if raw.ndim not in (1, 2):
        raise ValueError(f"{name} must be a list of numbers or a table, not of shape {raw.shape}.")
    if raw.size == 0:
        raise ValueError(f"{name} has no {'columns' if len(raw) else 'rows'}.")

    if raw.dtype.kind in "biuf":
        numbers = raw.astype(np.float64, copy=False)
    elif raw.dtype.kind in "cmM":
        raise ValueError(
            f"{name} holds {raw.dtype} values{place_in(values, (0,) * raw.ndim)}; "
            "convert them to real numbers first."
        )
    else:
        numbers = np.vectorize(_number_or_nan, otypes=[float])(raw)

    if not np.isfinite(numbers).all():
        raise ValueError(f"{name} has {_diagnosis(values, raw, ~np.isfinite(numbers))}")
    return numbers


def as_points(X: Any, name: str = "X") -> Array:
    """`X` with one row per point; a flat list is that many points on a line."""
    X = as_numbers(X, name)
    return np.ascontiguousarray(X.reshape(len(X), -1))


def as_targets(y: Any, rows: int, name: str = "y", *, of: str = "X") -> Array:
    """`y` of shape (rows,) or (rows, outputs), one row for each row of the argument `of`."""
    y = as_numbers(y, name)
    if len(y) != rows:
        raise ValueError(f"{of} has {rows} rows but {name} has {len(y)}; the lengths must match.")
    return y


def as_centers(centers: Any, X: Array, name: str = "centers") -> Array:
    """`centers` with one row per center, in the same space as the points `X`."""
    centers = as_points(centers, name)
    if centers.shape[1] != X.shape[1]:
        raise ValueError(
            f"{name} has {centers.shape[1]} column(s) but X has {X.shape[1]}; "
            "give one row per center."
        )
    return centers


def squarable(values: Array, name: str) -> Array:
    """Checked `values`, if float64 can hold their squares: variances and distances need those."""
    size = max(values.max(), -values.min())
    if size and not 1e-130 < size < 1e130:
        raise ValueError(
            f"{name} has values of size {size:.0e}, whose squares float64 cannot hold; "
            "change its units."
        )
    return values


def as_examples(X: Any, y: Any) -> tuple[Array, Array]:
    """The points and targets that a model is to learn from."""
    X = squarable(as_points(X), "X")
    return X, squarable(as_targets(y, len(X)), "y")


def column_names(X: Any) -> list[Any] | None:
    """The column labels of a DataFrame, or None for anything else."""
    return list(X.columns) if hasattr(X, "columns") else None


def in_column_order(X: Any, names: list[Any] | None, name: str = "X") -> Any:
    """A DataFrame with its columns arranged as `names`; anything else is returned as it is."""
    given = column_names(X)
    if given is None or names is None or given == names:
        return X
    if len(given) != len(names) or set(given) != set(names):
        raise ValueError(f"{name} has the columns {given}, but {names} are expected.")
    return X[names]


def as_new_rows(Phi_new: Any, columns: int, names: list[Any] | None) -> Array:
    """More rows of a design matrix that had that many `columns`, perhaps with `names`."""
    Phi_new = as_points(in_column_order(Phi_new, names, "Phi_new"), "Phi_new")
    if Phi_new.shape[1] != columns:
        raise ValueError(f"Phi_new has {Phi_new.shape[1]} column(s), but the basis has {columns}.")
    return Phi_new


def is_auto(value: Any) -> bool:
    """Whether a setting, which may be an array, is the word "auto"."""
    return isinstance(value, str) and value == "auto"


def positive(value: Any, name: str, *, or_zero: bool = False) -> float:
    """`value` as a finite float above zero."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and 0 <= _number_or_nan(value) < math.inf and (value or or_zero)):
        kind = "zero or a positive number" if or_zero else "a positive number"
        raise ValueError(f"{name} must be {kind}, not {value!r}.")
    return float(value)


def count(value: Any, name: str, *, least: int = 1, most: int | None = None) -> int:
    """`value` as a whole number from `least` to `most`.

    Give `most` where a larger number would never finish, and no `require_memory` would refuse it.
    """
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    if most is not None and int(value) > most:
        raise ValueError(f"{name} must be at most {most:,}, not {readable(int(value))}.")
    return int(value)


def one_of(value: Any, choices: Collection[str], name: str) -> str:
    """`value`, if it is among `choices`."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}; got {value!r}.")
    return value


def _number_or_nan(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _diagnosis(values: Any, raw: np.ndarray, bad: np.ndarray) -> str:
    """The first `bad` cell of the user's table, where it is, and what to do about it."""

    def cell(where: tuple[int, ...]) -> str:
        if isinstance(found := raw[where], str):
            return f"the text {str(found)!r}{place_in(values, where)}"
        return (
            f"{'NaN (a missing value)' if str(found) == 'nan' else found}{place_in(values, where)}"
        )

    cells = zip(*np.nonzero(bad))
    first = next(cells)
    words = f"{cell(first)}, where a finite number is needed. "
    if not _has_commas(raw[first]):
        return words + "Correct the value or drop the row."
    words += 'Read the file with decimal="," for a decimal comma, or else with thousands=",".'
    # One cell of real text keeps its whole column as text, even in a file that is read rightly.
    for where in cells:
        if isinstance(raw[where], str) and not _has_commas(raw[where]):
            return f"{words} Also correct {cell(where)}, which keeps its column from being read."
    return words


def _has_commas(value: Any) -> bool:
    """Whether it is a number written like 1,5 or 3,750.5 or 3.750,5."""
    digits = isinstance(value, str) and "," in value and value.replace(",", "").replace(".", "")
    return bool(digits) and math.isfinite(_number_or_nan(digits))


def place_in(values: Any, where: tuple[int, ...]) -> str:
    """Words such as " in column 'age', row 3" for a position in the user's own table."""
    row = f"row {where[0]}"
    if hasattr(values, "iloc") and str(label := values.index[where[0]]) != str(where[0]):
        row += f" (index {label})"
    if len(where) == 2:
        names = column_names(values)
        return f" in column {names[where[1]] if names else int(where[1])!r}, {row}"
    if getattr(values, "name", None) is not None:
        return f" in column {values.name!r}, {row}"
    return f" in {row}"
