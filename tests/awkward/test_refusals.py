"""Bad values are refused with the argument, the column and the first bad row."""

import numpy as np
import pandas as pd
import pytest
from public_calls import CALLS, MODELS, ORDINARY, cases, plain

every_argument = pytest.mark.parametrize(
    ("call", "name"), [(call, name) for call in plain(CALLS) for name in call.takes], ids=str
)
ONE_FOR_EACH_ROW = ("y", "labels", "reversed_y")


def spoiled(values, bad):
    """With `bad` in the last column, in every row but the first."""
    values = values.astype(object if not isinstance(bad, float) else float)
    values.reshape(len(values), -1)[1:, -1] = bad
    return values


def labeled(values):
    if values.ndim == 1:
        return pd.Series(values, name="dose")
    return pd.DataFrame(values).rename(columns={values.shape[1] - 1: "dose"})


def takes_labels(call, name):
    return call.name.startswith("RBFClassifier") and name == "y"


@every_argument
def test_a_bad_value_is_named_with_its_row(call, name):
    run, arguments = call.prepare(ORDINARY), call.arguments(ORDINARY)
    column = rf"column {arguments[name].shape[1] - 1}\b.*" if arguments[name].ndim == 2 else ""
    for bad in [np.nan, np.inf, -np.inf, None] + ["1,5"] * (not takes_labels(call, name)):
        with pytest.raises(ValueError, match=rf"(?i)\b{name}\b.*{column}row 1\b"):
            run(**arguments | {name: spoiled(arguments[name], bad).tolist()})


@every_argument
def test_a_bad_value_in_a_table_is_named_with_its_column(call, name):
    run, arguments = call.prepare(ORDINARY), call.arguments(ORDINARY)
    for bad in [np.nan, pd.NA] + ["1,5"] * (not takes_labels(call, name)):
        with pytest.raises(ValueError, match=rf"(?i)\b{name}\b.*'dose'.*row 1\b"):
            run(**arguments | {name: labeled(spoiled(arguments[name], bad))})


@every_argument
def test_a_masked_value_is_missing(call, name):
    values = np.ma.masked_array(call.arguments(ORDINARY)[name])
    values[1] = np.ma.masked
    with pytest.raises(ValueError, match=rf"(?i)\b{name}\b.*row 1\b"):
        call(ORDINARY, **{name: values})


@every_argument
def test_ragged_rows_and_extra_axes_are_refused(call, name):
    run, arguments = call.prepare(ORDINARY), call.arguments(ORDINARY)
    rows = len(arguments[name])
    for bad in ([[0.0, 1.0]] * (rows - 1) + [[1.0]], np.ones((rows, 2, 2))):
        with pytest.raises(ValueError, match=rf"(?i)\b{name}\b"):
            run(**arguments | {name: bad})


@cases([call for call in plain(CALLS) if call.takes])
def test_no_rows_are_refused(case):
    empty = {name: values[:0] for name, values in case.arguments(ORDINARY).items()}
    with pytest.raises(ValueError, match=rf"(?i)\b({'|'.join(empty)})\b.* has (no rows|0)"):
        case(ORDINARY, **empty)


@cases([c for c in plain(CALLS) if len(c.takes) > 1 and {*c.takes.values()} & {*ONE_FOR_EACH_ROW}])
def test_lengths_that_differ_are_both_given(case):
    name = [name for name, role in case.takes.items() if role in ONE_FOR_EACH_ROW][-1]
    values = case.arguments(ORDINARY)[name]
    for rows in (1, len(values) - 1):  # one row would broadcast
        with pytest.raises(ValueError, match=rf"\b{len(values)}\b.*\b{name}\b.* {rows}\b"):
            case(ORDINARY, **{name: values[:rows]})


@cases(plain(MODELS))
def test_every_method_asks_for_a_fit_first(case):
    for method, call in case.methods().items():
        if method != "partial_fit":
            with pytest.raises(ValueError, match="not fitted"):
                getattr(case.make(), method)(**call.arguments(ORDINARY))
