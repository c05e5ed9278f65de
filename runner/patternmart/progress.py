"""Show how long work is getting on, when stderr is a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from patternmart.output import printable

if TYPE_CHECKING:
    from rich.progress import Progress


class Bar:
    """A progress bar. Without a display it does nothing."""

    def __init__(self, display: "Progress | None" = None) -> None:
        self._display = display

    @property
    def is_shown(self) -> bool:
        return self._display is not None

    def update(
        self,
        *,
        completed: float | None = None,
        total: float | None = None,
        description: str | None = None,
    ) -> None:
        """Change what is given, and keep the rest."""
        if self._display is not None:
            self._display.update(
                self._display.task_ids[0],
                completed=completed,
                total=total,
                description=description and printable(description),
            )


@contextmanager
def progress(description: str, total: float | None = None) -> Iterator[Bar]:
    """A bar that vanishes when the block ends. Without a total it only shows activity."""
    if not sys.stderr.isatty():
        yield Bar()
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    with Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),  # Piped data must not be moved to stderr.
    ) as display:
        display.add_task(printable(description), total=total)
        yield Bar(display)
