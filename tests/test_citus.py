"""A distributed database on a Citus cluster gives the results of a single server.

`pytest --citus` puts the other test files on a cluster as well.
"""

import re
import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import product

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

import commands
import test_examples
import test_invariant
from everything import ANN, dump, fill, results
from mart import BUYER, add, define, differences, eventually, histogram, rows, run
from patternmart import database, migrate, schema

TIMED = {"type": "sequence", "events": ["purchase", "purchase"], "rolling": "3650 days"}


@pytest.fixture
def workers(citus):
    if len(citus.workers) < 2:
        pytest.skip("needs a cluster with two workers")
    return citus.workers


@pytest.fixture
def undistributed(citus):
    """An installed database on the coordinator, which knows only the first worker."""
    with citus.database() as name:
        citus.join(name, citus.workers[:1])
        migrate.upgrade(citus.url(name))
        with database.connect(citus.url(name)) as conn:
            yield conn, citus.url(name)


def with_db(cli, url):
    return lambda *args, **options: cli(*args, "--db", url, **options)


def rows_anywhere(citus, conn, text):
    """How many rows hold this text, in any table or shard of ours on any node."""
    tables = """SELECT oid::regclass::text FROM pg_class
                WHERE relkind = 'r' AND relnamespace::regnamespace::text ~ '^patternmart'"""
    count = 0
    for node in [None, *citus.workers]:
        with citus.connect(conn.info.dbname, node) as admin:
            admin.execute("SET citus.show_shards_for_app_name_prefixes = '*'")
            for (table,) in rows(admin, tables):
                query = f"SELECT count(*) FROM {table} AS it WHERE strpos(it::text, %s) > 0"
                count += rows(admin, query, text)[0][0]
    return count


def test_a_server_without_citus_is_told_what_it_lacks(cli, conn):
    if rows(conn, "SELECT FROM pg_extension WHERE extname = 'citus'"):
        pytest.skip("this server has Citus")
    result = cli("distribute")
    assert (result.exit_code, "CREATE EXTENSION citus" in result.stderr) == (1, True)


def test_the_workers_routines_name_only_what_citus_takes_to_the_workers(conn):
    """Needs no cluster. Citus follows signatures and columns, and does not look into bodies."""
    routines = [
        path.stem
        for path in schema.files("procedures/*/*.sql")
        if path.parent.name in migrate.WORKER_AREAS
    ]
    missing = r"""
        WITH routine AS (
            SELECT * FROM pg_proc
            WHERE pronamespace = 'patternmart'::regnamespace AND proname = ANY (%s)
        ),
        taken (name) AS (
            SELECT proname FROM routine
            UNION SELECT name FROM patternmart.placed_tables()
            UNION SELECT typname FROM pg_type WHERE ARRAY[oid, typarray] && ARRAY(
                SELECT refobjid FROM pg_depend
                WHERE classid = 'pg_proc'::regclass AND objid IN (SELECT oid FROM routine)
                UNION SELECT atttypid FROM pg_attribute, patternmart.placed_tables()
                WHERE attrelid = to_regclass('patternmart.' || name))
        )
        SELECT DISTINCT proname, used[1]
        FROM routine, regexp_matches(prosrc, 'patternmart\.(\w+)', 'g') AS used
        WHERE used[1] NOT IN (TABLE taken) AND used[1] IN (
            SELECT typname FROM pg_type UNION SELECT proname FROM pg_proc)
    """
    assert rows(conn, missing, routines) == []


def test_every_missing_precondition_is_named_and_nothing_changes(
    citus, workers, undistributed, cli
):
    conn, url = undistributed
    name = conn.info.dbname
    with citus.connect(name, workers[0]) as admin:
        admin.execute("SET citus.enable_ddl_propagation = off")
        admin.execute(f"ALTER DATABASE {name} SET citus.enable_unsafe_triggers = off")
    result = cli(
        "distribute", "--db", make_conninfo(url, options="-c citus.shard_replication_factor=2")
    )
    assert result.exit_code == 1
    assert f"{workers[0][1]}: citus.enable_unsafe_triggers must be on" in result.stderr
    assert "citus.shard_replication_factor must be 1" in result.stderr
    assert rows(conn, "SELECT patternmart.is_distributed()") == [(False,)]


def test_a_users_objects_that_shards_cannot_keep_are_named(undistributed, cli):
    conn, url = undistributed
    conn.execute("""
        SET citus.enable_ddl_propagation = off;
        CREATE TABLE customers (id text PRIMARY KEY);
        ALTER TABLE patternmart.events
            ADD CONSTRAINT my_key FOREIGN KEY (audience_id) REFERENCES customers;
        CREATE UNIQUE INDEX my_index ON patternmart.events (event_id);
        CREATE UNIQUE INDEX my_harmless_index ON patternmart.events (event_id, audience_id);
        CREATE TRIGGER my_trigger BEFORE UPDATE ON patternmart.events
            FOR EACH ROW EXECUTE FUNCTION suppress_redundant_updates_trigger();
    """)
    result = cli("distribute", "--dry-run", "--db", url)
    assert result.exit_code == 1
    assert sorted(re.findall(r"my_\w+", result.stderr)) == ["my_index", "my_key", "my_trigger"]


@pytest.mark.citus
def test_a_shard_call_of_another_routine_is_refused_before_it_runs(conn):
    with pytest.raises(psycopg.errors.CheckViolation):
        conn.execute("INSERT INTO patternmart.shard_calls VALUES ('0', 'no_such_routine', '[]')")


@pytest.mark.citus
@pytest.mark.parametrize("schemas", ["patternmart", "patternmart*"])
def test_a_dump_restores_to_one_server(citus, conn, cli, db_url, schemas):
    fill(conn, cli)
    script = dump(db_url, "--schema", schemas)
    with citus.database() as name:
        assert commands.psql(citus.url(name), script).stderr.count("ERROR") == 0
        cli = with_db(cli, citus.url(name))
        for command in ("migrate", "rebuild", "verify"):
            assert cli(command).exit_code == 0
        with database.connect(citus.url(name)) as restored:
            assert results(restored, "pattern_progress") == results(conn, "pattern_progress")
        assert cli("forget", ANN).exit_code == 0
        assert ANN not in dump(citus.url(name))


@pytest.mark.citus
def test_a_dump_restores_to_a_new_cluster(citus, conn, cli, db_url, tmp_path):
    fill(conn, cli)
    add(conn, "abc")
    dump(db_url, "--format", "custom", "--schema", "patternmart", "--file", tmp_path / "dump")
    run(conn)
    with citus.database() as name:
        citus.join(name, citus.workers)
        restore = commands.run(
            commands.client_program("pg_restore"),
            *("--single-transaction", "--no-owner", "--dbname", citus.url(name), tmp_path / "dump"),
            PGOPTIONS="-c citus.enable_ddl_propagation=off",
        )
        assert restore.returncode == 0, restore.stderr
        cli = with_db(cli, citus.url(name))
        for command in ("migrate", "distribute --shards 2", "rebuild", "verify"):
            assert cli(*command.split()).exit_code == 0
        with database.connect(citus.url(name)) as restored:
            assert results(restored, "pattern_progress") == results(conn, "pattern_progress")


def test_distribute_keeps_all_data_and_the_work_pending(citus, undistributed, cli):
    conn, url = undistributed
    cli = with_db(cli, url)
    fill(conn, cli)
    add(conn, "abc")
    before = results(conn)
    assert cli("distribute", "--dry-run").exit_code == 0
    assert rows(conn, "SELECT patternmart.is_distributed()") == [(False,)]

    assert cli("distribute", "--shards", 3).exit_code == 0
    assert rows(conn, "SELECT count(*) FROM patternmart.shard_keys()") == [(3,)]
    assert (results(conn), differences(conn)) == (before, [])
    assert "already" in cli("distribute").stderr
    for command in ("migrate", "run", "verify", "rebuild", "verify", "status"):
        assert cli(command).exit_code == 0
    assert commands.psql(url, migrate.script()).returncode == 0
    members = "SELECT DISTINCT audience_id FROM patternmart.pattern_progress"
    assert {("a",), ("b",), ("c",)} <= set(rows(conn, members))

    assert rows_anywhere(citus, conn, ANN) > 0
    assert cli("forget", ANN).exit_code == 0
    add(conn, [ANN, "a"])
    run(conn)
    assert (rows_anywhere(citus, conn, ANN), differences(conn)) == (0, [])


@pytest.mark.citus
def test_traffic_fines_give_the_known_histograms(conn, cli, shared_data, tmp_path):
    test_examples.test_traffic_fines_give_the_known_histograms(
        conn, cli, shared_data, tmp_path, parts=10, degree=2
    )


@pytest.mark.citus
@pytest.mark.parametrize("seed", range(test_invariant.SEEDS))
def test_every_table_equals_the_oracle_after_each_run(conn, cli, seed):
    test_invariant.test_every_table_equals_the_oracle_after_each_run(conn, cli, seed)


@pytest.mark.citus
def test_a_range_of_days_loads_although_citus_takes_no_copy_with_a_where(conn, cli):
    lines = "".join(f"{day},purchase,2024-06-0{day}\n" for day in range(1, 6))
    options = ("--from", "2024-06-02", "--to", "2024-06-03")
    result = cli("load", "events", "-", *options, input=f"user_id,event,time\n{lines}")
    assert result.exit_code == 0, result.stderr
    assert rows(conn, "SELECT audience_id FROM patternmart.events ORDER BY 1") == [("2",), ("3",)]
    assert rows(conn, "SELECT rows_loaded FROM patternmart.import_history") == [(2,)]


@pytest.mark.citus
def test_each_role_has_its_rights_on_the_shards(citus, conn, cli, db_url):
    password = secrets.token_hex(16)
    roles = {access: f"{citus.owner}_{access}" for access in ("writer", "operator", "reader")}
    steps = {
        "writer": "INSERT INTO patternmart.events VALUES ('a', 'purchase', '2024-06-01Z');\n"
        "COPY patternmart.events (audience_id, event, occurred_at) FROM STDIN;\n"
        "a\tpurchase\t2024-06-01Z\na\tpurchase\t2024-06-02Z\n\\.\n",
        "operator": "CALL patternmart.run(); SELECT * FROM patternmart.verify();",
        "reader": "SELECT 1 / count(*) FROM patternmart.pattern_progress WHERE progress = 3;"
        "SELECT 1 / count(*) FROM patternmart.audience('buyer'); TABLE patternmart.current_status;",
    }
    define(conn, buyer=BUYER)
    with citus.connect(conn.info.dbname) as admin:
        try:
            for access, role in roles.items():
                admin.execute(f"CREATE ROLE {role} LOGIN PASSWORD '{password}'")
                assert cli("grant", access, role).exit_code == 0
                url = make_conninfo(db_url, user=role, password=password)
                assert commands.psql(url, steps[access]).stderr.count("ERROR") == 0
            assert "denied" in commands.psql(url, "TABLE patternmart.events").stderr
        finally:
            for role in roles.values():
                with suppress(psycopg.errors.UndefinedObject):
                    admin.execute(f"DROP OWNED BY {role}")
                    admin.execute(f"DROP ROLE {role}")


@pytest.mark.citus
def test_the_etl_reads_and_writes_shards_alone(citus, workers, conn, db_url):
    define(conn, degree=1, buyer=BUYER, timed=TIMED)
    add(conn, map(str, range(400)))
    run(conn)
    add(conn, map(str, range(200, 600)))
    for setting in (
        "session_preload_libraries = auto_explain",
        "auto_explain.log_min_duration = 0",
        "auto_explain.log_nested_statements = on",
        "auto_explain.log_level = warning",
    ):
        statement = f"ALTER DATABASE {conn.info.dbname} SET {setting}"
        citus.on_workers(f"SET citus.enable_ddl_propagation = off; {statement}")

    plans = []
    with database.connect(db_url) as fresh:
        fresh.add_notice_handler(lambda notice: plans.append(notice.message_primary))
        run(fresh)

    heavy = [
        plan for plan in plans if re.search(r"(Insert on|Scan .*on) (uaci_|events|input_)", plan)
    ]
    assert not [plan for plan in heavy if re.search("Citus|[Rr]epartition|intermediate", plan)]
    for table in ("events", "input_queue", "uaci_etlpatternstate", "uaci_etlpatternstateitem"):
        assert len(set(re.findall(rf" on {table}_\d+", "".join(heavy)))) == 4
    assert histogram(conn) == {1: 400, 2: 200}


@pytest.mark.citus
def test_a_worker_that_crashes_during_a_run_costs_nothing(citus, workers, conn, cli):
    define(conn, buyer=BUYER, timed=TIMED)
    add(conn, map(str, range(400)))
    run(conn)
    add(conn, map(str, range(200, 600)))

    name = conn.info.dbname
    shard = """SELECT shard_name FROM citus_shards
               WHERE table_name = 'patternmart.hit_changes'::regclass AND nodeport = %s"""
    with citus.connect(name, workers[0]) as blocker, ThreadPoolExecutor() as pool:
        blocker.execute("SET citus.enable_manual_changes_to_shards = on")
        blocker.execute(f"BEGIN; LOCK {rows(conn, shard, workers[0][1])[0][0]} IN SHARE MODE")
        interrupted = pool.submit(cli, "run")
        waiters = "SELECT pid FROM pg_locks WHERE NOT granted AND locktype = 'relation'"
        pid = eventually(lambda: rows(blocker, waiters))[0][0]
        # The server answers the death of a backend by ending all others, and recovering.
        with pytest.raises(psycopg.OperationalError):
            blocker.execute(f"COPY (SELECT) TO PROGRAM 'kill -9 {pid}; sleep 10'")
        assert interrupted.result().exit_code == 1

    def is_back():
        with suppress(psycopg.OperationalError), citus.connect(name, workers[0]):
            return True

    eventually(is_back)
    assert cli("run").exit_code == 0
    assert (histogram(conn), differences(conn)) == ({1: 400, 2: 200}, [])
    assert histogram(conn, "timed") == {1: 400, 2: 200}


@pytest.fixture
def rebalanced(citus, workers, undistributed, cli):
    """Half the shards have moved to a new worker, with work pending."""
    conn, url = undistributed
    define(conn, buyer=BUYER, timed=TIMED)
    assert cli("distribute", "--shards", 4, "--db", url).exit_code == 0
    add(conn, map(str, range(400)))
    run(conn)
    add(conn, map(str, range(200, 600)))

    with citus.connect(conn.info.dbname) as admin:
        admin.execute("SELECT citus_add_node(%s, %s)", workers[1])
        admin.execute(
            "SELECT rebalance_table_shards("
            "shard_transfer_mode => 'block_writes', rebalance_strategy => 'by_shard_count')"
        )
    ports = "SELECT nodeport FROM citus_shards WHERE table_name = 'patternmart.events'::regclass"
    assert sorted(rows(conn, ports)) == sorted([worker[1:] for worker in workers[:2]] * 2)
    return conn, url


def test_a_run_after_adding_a_worker_and_rebalancing_is_exact(rebalanced, cli):
    conn, url = rebalanced
    assert cli("migrate", "--db", url).exit_code == 0
    add(conn, map(str, range(300, 700)))
    run(conn)
    assert (histogram(conn), differences(conn)) == ({1: 300, 2: 300, 3: 100}, [])
    assert histogram(conn, "timed") == {1: 300, 2: 400}

    conn.execute("TRUNCATE patternmart.uaci_etlpatternstate, patternmart.uaci_etlpatternstateitem")
    assert cli("rebuild", "--db", url).exit_code == 0
    assert (histogram(conn), differences(conn)) == ({1: 300, 2: 300, 3: 100}, [])


def test_definers_on_a_new_worker_refuse_other_tables(citus, workers, rebalanced):
    conn, _ = rebalanced
    definers = """SELECT oid::regproc::text FROM pg_proc
                  WHERE prosecdef AND pronamespace = 'patternmart'::regnamespace"""
    with citus.connect(conn.info.dbname, workers[1]) as worker:
        worker.execute("SET citus.enable_ddl_propagation = off; CREATE TEMP TABLE mine_1 ()")
        functions = rows(worker, definers)
        assert functions
        for (function,), timing in product(functions, ("BEFORE", "AFTER")):
            with pytest.raises(psycopg.Error, match="do not serve"), worker.transaction():
                worker.execute(
                    f"CREATE TRIGGER mine {timing} INSERT ON mine_1 EXECUTE FUNCTION {function}();"
                    "INSERT INTO mine_1 DEFAULT VALUES"
                )
