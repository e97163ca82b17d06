import os

# Tests run in parallel on small problems, where BLAS threads only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collectstart(collector: object) -> None:
    """nbval skips pictures. Markdown outputs are copies of a picture, or of text that it checks."""
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/markdown",)
