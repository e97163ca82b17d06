"""A progress bar for work that turns out to be long. Quick work shows nothing and pays nothing."""

import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from itertools import count
from typing import TypeVar

Item = TypeVar("Item")

PATIENCE = 3.0  # seconds
MANY_OPERATIONS = 2e11  # matrix arithmetic that takes a laptop several seconds


def progress(
    items: Iterable[Item], doing: str, total: int | None = None
) -> Generator[Item, None, None]:
    """The `items`, with a bar labeled `doing` once they have taken a few seconds."""
    remaining, deadline = iter(items), time.monotonic() + PATIENCE
    for done, item in enumerate(remaining, 1):
        yield item
        if done != total and time.monotonic() > deadline:
            from tqdm import tqdm

            yield from tqdm(remaining, doing, total, initial=done, leave=False, unit="step")


@contextmanager
def counting(doing: str, total: int | None = None) -> Iterator[Callable[[], object]]:
    """The same for work that is no simple loop: call the result after each step."""
    with closing(progress(count(), doing, total)) as steps:
        next(steps)  # starts the clock
        yield lambda: next(steps)


def announced(doing: str, operations: float) -> AbstractContextManager[object]:
    """For one compiled call, which cannot report as it goes: say beforehand if it will be long.

    `operations` is a rough cost in multiplications, with time spent on memory counted in.
    """
    if operations < MANY_OPERATIONS:
        return nullcontext()
    from tqdm import tqdm

    return tqdm(bar_format=f"{doing}, in one long step…", leave=False)
