"""The SQL source files, and whether a database was built from them."""

import hashlib
import re
from functools import cache
from pathlib import Path

import psycopg

from patternmart import __version__
from patternmart.errors import Failure

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the SQL folders inside the package. A checkout has them at its root.
ROOT = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parents[1]

# The version is kept in a comment, which a role can read without any grant.
_INSTALLED_VERSION = r"""
SELECT pg_catalog.substring(pg_catalog.obj_description(relation.oid, 'pg_class'), 'Version (\S+)$')
FROM pg_catalog.pg_class AS relation
WHERE relation.relname = 'installed_objects'
    AND relation.relnamespace = pg_catalog.to_regnamespace('patternmart')
"""


def files(pattern: str) -> list[Path]:
    """The source files that match a glob pattern, in a fixed order."""
    return sorted(path for path in ROOT.glob(pattern) if not path.name.startswith("."))


@cache
def version() -> str:
    """The release plus a fingerprint of every revision and SQL file: `0.1.0+3f9a…`."""
    digest = hashlib.sha256()
    for pattern in (
        "migrations/versions/*.py",
        "procedures/*/*.sql",
        "views/*.sql",
        "triggers/*.sql",
    ):
        for path in files(pattern):
            digest.update(path.read_text(encoding="utf-8").encode())
    return f"{__version__}+{digest.hexdigest()[:12]}"


def installed_version(conn: psycopg.Connection) -> str | None:
    """The version that last migrated this database, or None if none has."""
    row = conn.execute(_INSTALLED_VERSION).fetchone()
    return (row[0] or "unknown") if row else None


def require_current(conn: psycopg.Connection) -> None:
    """Refuse a database whose schema is not the one that this code was written for."""
    installed = installed_version(conn)
    if installed is None:
        raise Failure(
            f'patternmart is not installed in database "{conn.info.dbname}".',
            "If that is the right database, install it with: patternmart migrate",
        )
    if installed != version():
        raise Failure(
            f"The database has schema version {installed}, and this program needs {version()}.",
            "Upgrade the patternmart package."
            if _release(installed) > _release(version())
            else "Upgrade the database with: patternmart migrate",
        )


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version.partition("+")[0])]
