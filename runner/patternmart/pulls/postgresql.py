"""What a session on a PostgreSQL source needs."""

from decimal import Decimal
from typing import Any, cast

import psycopg
import sqlalchemy as sa
from psycopg.abc import AdaptContext, Buffer
from psycopg.adapt import Loader

PATIENCE_SECONDS = 20


class _TextIfUnfit(Loader):
    """Leaves infinity, NaN and years BC as text, so that they spoil at most their own row."""

    def __init__(self, oid: int, context: AdaptContext | None = None) -> None:
        super().__init__(oid, context)
        usual = psycopg.adapters.get_loader(oid, self.format)
        assert usual
        self._usual = usual(oid, context)

    def load(self, data: Buffer) -> object:
        try:
            value = self._usual.load(data)
        except psycopg.DataError:
            return bytes(data).decode()
        return str(value) if isinstance(value, Decimal) and not value.is_finite() else value


def prepare_session(remote: sa.Connection) -> None:
    conn = cast("psycopg.Connection[Any]", remote.connection.driver_connection)
    for name in ("date", "time", "timetz", "timestamp", "timestamptz", "interval", "numeric"):
        conn.adapters.register_loader(name, _TextIfUnfit)
    # A source that is being locked for maintenance must not hold up the whole cycle. LOCAL lasts
    # for the pull's one transaction, and leaves nothing behind in a pooler's connection.
    remote.exec_driver_sql(f"SET LOCAL lock_timeout = '{PATIENCE_SECONDS}s'")
    # The driver reads no other styles.
    remote.exec_driver_sql("SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres")
