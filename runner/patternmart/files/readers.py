"""The reader of each KIND."""

from patternmart.files.kinds import Events, States
from patternmart.files.loader import OpenReader, Reader
from patternmart.files.options import ReadOptions
from patternmart.files.shop import Catalog, Orders, Profiles
from patternmart.files.source import Source


def _open_logs(source: Source, options: ReadOptions) -> Reader:
    # Its libraries take longer to import than a small file of another kind takes to load.
    from patternmart.logs.reader import Logs

    return Logs(source, options)


TABLE_READERS: dict[str, type[Events | States | Orders | Catalog | Profiles]] = {
    reader.kind: reader for reader in (Events, States, Orders, Catalog, Profiles)
}
READERS: dict[str, OpenReader] = {**TABLE_READERS, "logs": _open_logs}
