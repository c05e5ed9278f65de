"""Install or upgrade the schema, through Alembic or as a script for psql."""

import io
import re
from collections.abc import Iterable, Iterator
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

import psycopg
import sqlalchemy
from alembic import command, context
from alembic.config import Config
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from alembic.script import Script, ScriptDirectory
from psycopg import sql

from patternmart import __version__, database, schema

WORKER_AREAS = ("cluster", "events", "replay", "states")
_SHARD_TRIGGERS = (
    *("capture_blobs", "capture_events", "capture_items", "capture_states"),
    *("keep_out_forgotten", "run_shard_call"),
)


class Step(NamedTuple):
    """Some SQL, and the file that it comes from."""

    source: str
    text: str


def upgrade(conninfo: str) -> None:
    """Bring a database to this version, in one transaction."""
    config = Config(attributes={"conninfo": conninfo})
    config.set_main_option("script_location", str(schema.ROOT / "migrations").replace("%", "%%"))
    command.upgrade(config, "head")


def distribute(conn: psycopg.Connection, shards: int | None, *, dry_run: bool = False) -> bool:
    """Spread an installed database over its Citus cluster. False if it was already."""
    with conn.transaction():
        _execute(conn, _preparation())
        if database.one_row(conn, "SELECT patternmart.is_distributed()")[0]:
            return False
        _execute(conn, [_install_step("check_cluster")])
        if dry_run:
            return True
        conn.execute("SET LOCAL statement_timeout = 0")
        if shards:
            conn.execute("SELECT set_config('citus.shard_count', %s, true)", [str(shards)])
        _execute(conn, [*map(_install_step, ("drop_copies", "distribute")), *_installation()])
    return True


def script() -> str:
    """The same upgrade for psql. It skips applied revisions, so it suits any earlier version."""
    steps = [*_preparation(), *map(_guarded_revision, _revisions()), *_installation()]
    return "\n".join(
        [
            f"-- Installs or upgrades to patternmart {schema.version()}. Run it with psql.",
            r"\set ON_ERROR_STOP on",
            # Savepoints would hide which catalog rows this transaction wrote.
            r"\set ON_ERROR_ROLLBACK off",
            r"\encoding UTF8",
            "BEGIN;\n",
            *(f"-- {step.source}\n{step.text.strip()}\n" for step in steps),
            "COMMIT;\n",
        ]
    )


def has_destination() -> bool:
    """Whether the Alembic command under way moves the database, unlike `alembic current`."""
    try:
        context.get_revision_argument()
    except KeyError:
        return False
    return True


def run_environment(conninfo: str) -> None:
    """Carry out the Alembic command under way; `migrations/env.py` calls this."""
    with database.open_connection(conninfo) as conn:
        conn.autocommit = False
        engine = sqlalchemy.create_engine(
            "postgresql+psycopg://", creator=lambda: conn, poolclass=sqlalchemy.NullPool
        )
        try:
            with engine.begin() as connection:
                context.configure(connection=connection, version_table_schema="patternmart")
                if has_destination():
                    _execute(conn, _preparation())
                context.run_migrations()
                at_head = context.get_context().get_current_revision() == _revisions()[-1].revision
                if has_destination() and at_head:
                    _execute(conn, _installation())
        except sqlalchemy.exc.DBAPIError as error:
            raise error.orig or error from None


def _execute(conn: psycopg.Connection, steps: Iterable[Step]) -> None:
    for step in steps:
        try:
            conn.execute(step.text.encode())
        except psycopg.Error as error:
            if not (error.sqlstate or "").startswith("PM"):
                error.add_note(f"The migration stopped at {step.source}, and changed nothing.")
            raise


def _preparation() -> Iterator[Step]:
    yield _install_step("prepare")
    source, template = _install_step("refuse_downgrade")
    known = [revision.revision for revision in _revisions()]
    yield Step(source, template.format(release=sql.quote(__version__), revisions=sql.quote(known)))


def _installation() -> Iterator[Step]:
    # A comment names its routine without arguments, so it waits until old signatures are aside.
    routines = {path: _split_at_comment(_read(path)) for path in schema.files("procedures/*/*.sql")}
    for_workers = [path for path in routines if path.parent.name in WORKER_AREAS]
    yield from (routines[path][0] for path in for_workers)
    yield from _kept_from_workers(routines[path][0] for path in routines if path not in for_workers)
    yield _install_step("set_aside")
    yield from (comment for _, comment in routines.values())
    yield from _kept_from_workers(_views_in_dependency_order())
    triggers = schema.files("triggers/*.sql")
    yield from (_read(path) for path in triggers if path.stem in _SHARD_TRIGGERS)
    yield from _kept_from_workers(
        _read(path) for path in triggers if path.stem not in _SHARD_TRIGGERS
    )
    yield _install_step("drop_copies")
    yield _install_step("retire")
    yield Step("the granted roles' rights", "CALL patternmart.renew_access();")
    yield Step(
        "the version stamp",
        "COMMENT ON TABLE patternmart.installed_objects IS\n"
        f"    'What migrate installed, and so may drop. Version {schema.version()}';",
    )


def _kept_from_workers(steps: Iterable[Step]) -> Iterator[Step]:
    """Citus would send these to its workers, which lack the tables that they use."""
    switch = "DO $$BEGIN PERFORM set_config('citus.enable_ddl_propagation', {}::text, true); END$$;"
    yield Step("what only a coordinator needs", switch.format("false"))
    yield from steps
    yield Step("what a cluster's workers need too", switch.format("patternmart.is_distributed()"))


def _views_in_dependency_order() -> Iterator[Step]:
    views = {path.stem: _read(path) for path in schema.files("views/*.sql")}
    order: TopologicalSorter[str] = TopologicalSorter()
    for name, view in views.items():
        query = re.sub(r"--.*", "", _split_at_comment(view)[0].text)
        relations = set(re.findall(r"\bpatternmart\.(\w+)\b(?!\()", query))
        order.add(name, *sorted(relations & views.keys() - {name}))
    return (views[name] for name in order.static_order())


def _revisions() -> list[Script]:
    """Oldest first."""
    return list(ScriptDirectory(schema.ROOT / "migrations").walk_revisions())[::-1]


def _guarded_revision(revision: Script) -> Step:
    statements = io.StringIO()
    offline = MigrationContext.configure(
        dialect_name="postgresql",
        dialect_opts={"paramstyle": "named"},  # Any other style doubles percent signs.
        opts={"as_sql": True, "literal_binds": True, "output_buffer": statements},
    )
    with Operations.context(offline):
        revision.module.upgrade()
    return Step(
        f"migrations/versions/{Path(revision.path).name}",
        "SELECT (SELECT version_num FROM patternmart.alembic_version)\n"
        f"    IS NOT DISTINCT FROM {sql.quote(revision.down_revision)} AS is_next \\gset\n"
        "\\if :is_next\n"
        f"{statements.getvalue()}"
        "DELETE FROM patternmart.alembic_version;\n"
        f"INSERT INTO patternmart.alembic_version VALUES ({sql.quote(revision.revision)});\n"
        "\\endif",
    )


def _install_step(name: str) -> Step:
    return _read(schema.ROOT / "migrations" / "install" / f"{name}.sql")


def _read(path: Path) -> Step:
    return Step(str(path.relative_to(schema.ROOT)), path.read_text(encoding="utf-8"))


def _split_at_comment(step: Step) -> tuple[Step, Step]:
    definition, keyword, rest = step.text.partition("\nCOMMENT ON ")
    return Step(step.source, definition), Step(step.source, keyword + rest)
