"""What a user can say about a load."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date


@dataclass(frozen=True)
class ReadOptions:
    """How a file is written, where it does not show by itself."""

    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    date_format: str | None = None
    decimal_mark: str | None = None
    sheet: str | None = None
    site: str | None = None
    log_format: str | None = None
    timezone: str | None = None


@dataclass(frozen=True)
class LoadOptions:
    """Which of a file's rows are wanted, and how they relate to earlier imports."""

    first_day: date | None = None
    last_day: date | None = None
    replace: int | None = None
    separate: bool = False
    strict: bool = False
    dry_run: bool = False
