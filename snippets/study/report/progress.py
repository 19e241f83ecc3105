"""Say what a long run is doing, and keep quiet about a short one."""

import sys
from collections.abc import Callable
from time import monotonic

QUIET_SECONDS = 3


def make_reporter(enabled: bool) -> Callable[[str], None]:
    """Return a function that announces a stage on standard error."""
    start = monotonic()

    def report(stage: str) -> None:
        elapsed = monotonic() - start
        if enabled and elapsed >= QUIET_SECONDS:
            print(f"{elapsed:4.0f} s  {stage}", file=sys.stderr, flush=True)

    return report
