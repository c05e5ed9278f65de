"""A [sources.NAME] table of the settings."""

from dataclasses import dataclass
from datetime import datetime, timedelta


@dataclass(frozen=True)
class Definition:
    """A row of the view defined_sources."""

    name: str
    kind: str
    url_env: str
    table_name: str
    key: list[str]
    modified: str | None
    columns: dict[str, str]
    is_bulk: bool
    start: datetime | None
    timezone: str
    query_interval: timedelta
    overlap: timedelta
    mirror_deletes: bool
    date_format: str | None
    decimal_mark: str | None
    is_separate: bool
