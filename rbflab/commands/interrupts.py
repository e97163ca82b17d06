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


def stop_server(*_: object) -> None:
    """Ask this process's server to stop, with the one signal on which it stops its kernels too."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second press must not cut that short
    signal.raise_signal(signal.SIGTERM)
