"""Notes and progress bars. They go to standard error, so that standard output stays a result."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakSet

from rich.console import Console
from rich.progress import (
    BarColumn,
    DownloadColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)

console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
_bars: WeakSet[Progress] = WeakSet()


def printable(text: str) -> str:
    """Text from a record, a graph or a model, without the characters that would steer a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text)


def note(text: str) -> None:
    console.print(printable(text), style="dim")


def warn(text: str) -> None:
    console.print(f"Warning: {printable(text)}", style="yellow")


@contextmanager
def above_progress() -> Iterator[None]:
    """Take the bars off the terminal while a result is printed, or they would be drawn over it."""
    running = [bar for bar in _bars if bar.live.is_started and console.is_terminal]
    for bar in running:
        bar.stop()
    yield
    for bar in running:
        bar.start()


def progress_bar(*, in_bytes: bool = False, shown: bool = True) -> Progress:
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        DownloadColumn() if in_bytes else MofNCompleteColumn(),
        TimeElapsedColumn(),
        TimeRemainingColumn(),
        console=console,
        disable=not shown,
        # Redirecting would send results to standard error when only that one is a terminal.
        redirect_stdout=False,
        transient=console.is_terminal,
    )
    _bars.add(bar)
    return bar
