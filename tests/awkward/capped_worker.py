"""Evaluate each line of standard input in a process of its own, with memory and processor capped.

Forking spares each expression the import of the library. The answer is one line of JSON.
"""

import json
import os
import resource
import sys

import numpy as np

import rbflab

MEMORY = 2 * 10**9  # bytes of address space: half of what the library lets one matrix take
HANG = 10  # seconds of processor time, which a busy machine does not use up


def points(rows, columns=2):
    return np.random.default_rng(0).random((rows, columns))


def examples(rows, columns=2):
    X = points(rows, columns)
    return X, X[:, 0] ** 2 + 0.1 * np.random.default_rng(1).normal(size=rows)


def classes(rows, columns=2, count=2):
    labels = np.arange(rows) % count
    return points(rows, columns) + labels[:, None], labels


def line(rows):
    return np.linspace(0, 1, rows)


def outcome(expression):
    names = vars(rbflab) | globals()
    try:
        return ["returned", repr(eval(expression, names))[:200]]
    except ValueError as error:
        return ["ValueError", str(error)[:1000]]
    except Exception as error:
        return [type(error).__name__, str(error)[:1000]]


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for expression in sys.stdin:
        if os.fork() == 0:
            resource.setrlimit(resource.RLIMIT_CPU, (HANG, HANG))
            print(json.dumps(outcome(expression)), flush=True)
            os._exit(0)
        if status := os.waitstatus_to_exitcode(os.wait()[1]):
            print(json.dumps(["hung or crashed", f"exit status {status}"]), flush=True)
