"""The private cluster: a PostgreSQL server of the user's own, run on demand."""

import fcntl
import hashlib
import os
import pwd
import shutil
import stat
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from psycopg import pq

from patternmart import binaries, tuning
from patternmart.errors import Failure

_SUPERUSER = "patternmart"
_PORT = 5432  # It only names the socket file.
_LONGEST_SOCKET_PATH = 103  # macOS; Linux allows 107 bytes.
_PATIENCE_SECONDS = 3600  # Crash recovery may replay many gigabytes.

# The one way in is a socket inside the data folder, which only its owner can enter.
_CLOSED = {
    "listen_addresses": "",
    "port": str(_PORT),
    "unix_socket_directories": ".",
    "unix_socket_permissions": "0700",
}


def home() -> Path:
    """PATTERNMART_HOME, or else the user's data folder."""
    if named := os.environ.get("PATTERNMART_HOME"):
        return Path(named).expanduser()
    import platformdirs

    return platformdirs.user_data_path("patternmart")


def missing_database() -> Failure:
    """The error for a command that needs the private database and may not create it."""
    return Failure(
        f"No database is named, and there is no private one in {home()}.",
        "Name one with --db or PATTERNMART_DB, or create the private one with: patternmart migrate",
    )


class Cluster:
    """The cluster under a home folder. `settings` override the tuning when it is created."""

    def __init__(self, home: Path, settings: Mapping[str, str] | None = None) -> None:
        self.folder = home.resolve() / "cluster"
        self.data = self.folder / "data"
        self.log = self.folder / "server.log"
        self._settings = settings or {}

    @classmethod
    def default(cls) -> "Cluster":
        return cls(home())

    def url(self, database: str) -> str:
        """A libpq URL for one of its databases."""
        host = quote(os.fsencode(self._socket_folder()))
        return f"postgresql:///{database}?host={host}&port={_PORT}&user={_SUPERUSER}"

    def start(self, *, create: bool = False) -> None:
        """Return once the server takes connections."""
        if not self.data.exists():
            if not create:
                raise missing_database()
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        elif self._ping() == pq.Ping.OK:
            return
        with self.locked():
            if not self.data.exists():
                self._create()
            if self._settled_ping() != pq.Ping.OK:
                self._control("start")

    def stop(self) -> bool:
        """Shut the server down cleanly. False if it was not running."""
        if not self.data.exists():
            return False
        with self.locked():
            was_running = self._ping() != pq.Ping.NO_RESPONSE
            if was_running:
                self._control("stop", "--mode=fast")
            if (socket_folder := self._socket_folder()) != self.data:
                socket_folder.unlink()
        return was_running

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other commands from creating, starting or stopping anything here."""
        with (self.folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _create(self) -> None:
        programs = binaries.find()
        # Built under another name, so that an interrupted attempt never passes for a cluster.
        draft = self.folder / "data.new"
        if draft.exists():
            shutil.rmtree(draft)
        draft.mkdir(mode=0o700)
        if os.geteuid() == 0:
            account = _unprivileged_account()
            os.chown(draft, account.pw_uid, account.pw_gid)
        self._run(
            programs / "initdb",
            draft,
            f"--username={_SUPERUSER}",
            "--encoding=UTF8",
            "--locale=C",
            "--auth-local=trust",
            "--auth-host=reject",
            *(["--no-sync"] if self._settings.get("fsync") == "off" else []),
        )
        settings = {**tuning.settings(), **self._settings, **_CLOSED}
        with (draft / "postgresql.conf").open("a") as conf:
            conf.writelines(f"{name} = '{value}'\n" for name, value in settings.items())
            conf.flush()
            os.fsync(conf.fileno())
        draft.rename(self.data)

    def _control(self, *arguments: str) -> None:
        programs = binaries.find(major=int((self.data / "PG_VERSION").read_text()))
        self._run(programs / "pg_ctl", self.data, f"--timeout={_PATIENCE_SECONDS}", *arguments)

    def _run(self, program: Path, data: Path, *arguments: str) -> None:
        """Run a server program as the owner of `data`, with its output in the log."""
        owner, is_root = data.stat(), os.geteuid() == 0
        # Root's server may not walk through the folders above its data (root's home is mode
        # 700), so it inherits an open handle on the folder, and reaches it by that.
        handle = os.open(data, os.O_RDONLY | os.O_DIRECTORY)
        by_handle = is_root and Path("/proc/self/fd").is_dir()
        with self.log.open("a+b") as log:
            start = log.tell()
            try:
                status = subprocess.call(
                    [program, "-D", f"/proc/self/fd/{handle}" if by_handle else data, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd="/",
                    env={"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"},
                    pass_fds=[handle] if by_handle else [],
                    user=owner.st_uid if is_root else None,
                    group=owner.st_gid if is_root else None,
                    extra_groups=[] if is_root else None,
                )
            except PermissionError:
                raise Failure(
                    f"The server's account (user id {owner.st_uid}) may not run {program}.",
                    "Install PostgreSQL where all users can read it, and set PATTERNMART_PG_BIN.",
                ) from None
            finally:
                os.close(handle)
            if status != 0:
                log.seek(start)
                last_lines = log.read().decode(errors="replace").strip().splitlines()[-8:]
                raise Failure(
                    "\n".join([f"{program.name} failed on the private cluster:", *last_lines]),
                    f"The whole log is {self.log}",
                )

    def _ping(self) -> int:
        return pq.PGconn.ping(self.url("postgres").encode())

    def _settled_ping(self) -> int:
        """Wait out a server that is starting, recovering or shutting down."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while (answer := self._ping()) == pq.Ping.REJECT and time.monotonic() < deadline:
            time.sleep(0.1)
        return answer

    def _socket_folder(self) -> Path:
        """The data folder, or a short link to it where libpq could not use its path."""
        socket = os.fsencode(self.data / f".s.PGSQL.{_PORT}")
        if len(socket) <= _LONGEST_SOCKET_PATH and b"," not in socket:  # Commas separate hosts.
            return self.data
        links = Path(f"/tmp/patternmart-{os.geteuid()}")  # TMPDIR may itself be too long.
        links.mkdir(mode=0o700, exist_ok=True)
        found = links.lstat()
        if found.st_uid != os.geteuid() or found.st_mode & (stat.S_IRWXG | stat.S_IRWXO):
            raise Failure(
                f"{links} is not this user's alone, so it cannot lead to the private cluster.",
                "Remove it, or choose a shorter PATTERNMART_HOME.",
            )
        link = links / hashlib.sha256(socket).hexdigest()[:16]
        with suppress(FileExistsError):
            link.symlink_to(self.data)
        return link


def _unprivileged_account() -> pwd.struct_passwd:
    """PostgreSQL refuses to run as root."""
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")
