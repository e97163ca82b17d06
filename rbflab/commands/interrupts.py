"""What Ctrl-C does during the steps that must not simply be cut off."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def on_ctrl_c(handler: Callable[..., None] | signal.Handlers) -> Iterator[None]:
    """Let `handler` take Ctrl-C inside the block; `signal.SIG_IGN` lets the block finish."""
    before = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def noting_ctrl_c() -> Iterator[Callable[[], bool]]:
    """Let the block choose when to stop: it gets a function that says if Ctrl-C was pressed."""
    presses: list[int] = []
    with on_ctrl_c(lambda number, _: presses.append(number)):
        yield lambda: bool(presses)


def stop_server(*_: object) -> None:
    """Ask this process's JupyterLab to stop, with the signal on which it ends its kernels too."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second press must not cut that short
    signal.raise_signal(signal.SIGTERM)
