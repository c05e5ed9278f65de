"""Find the machine's PostgreSQL server programs."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from patternmart.errors import Failure

OLDEST_MAJOR = 15

# Debian, Red Hat, `make` run by root, Homebrew and Postgres.app keep the server off PATH.
_USUAL_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/patternmart/postgresql/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "usr/local/pgsql/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)


def find(major: int | None = None) -> Path:
    """The folder of that major version's programs, or else of the newest supported one."""
    named = os.environ.get("PATTERNMART_PG_BIN")
    folders = [Path(named).expanduser()] if named else _candidates()
    found: dict[int, Path] = {}
    for folder in folders:
        if all(os.access(folder / name, os.X_OK) for name in ("postgres", "initdb", "pg_ctl")):
            found.setdefault(_major_version(folder), (folder / "postgres").resolve().parent)

    wanted = major or max([OLDEST_MAJOR, *found])
    if wanted in found:
        return found[wanted]
    needed = f"{major}, which made the private cluster," if major else f"{OLDEST_MAJOR} or later"
    where = f"in PATTERNMART_PG_BIN ({named})" if named else "on this machine"
    raise Failure(
        f"The server programs of PostgreSQL {needed} are not {where}.",
        "Install them, name their folder with PATTERNMART_PG_BIN, or name a database with --db.",
    )


def _candidates() -> Iterator[Path]:
    yield Path(sys.prefix, "postgresql", "bin")  # Where `make` puts conda-forge's build.
    yield from map(Path, filter(None, os.get_exec_path()))
    for pattern in _USUAL_PLACES:
        yield from Path("/").glob(pattern)


def _major_version(folder: Path) -> int:
    banner = subprocess.run([folder / "postgres", "--version"], capture_output=True, text=True)
    number = re.search(r"\d+", banner.stdout)
    return int(number[0]) if number else 0
