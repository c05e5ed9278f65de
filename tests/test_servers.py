"""Runs from psql alone, across a server restart, through a pool, and after a restore."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

import everything
from commands import psql
from mart import BUYER, add, define, differences, eventually, histogram, rows, run, runner
from patternmart import binaries, database
from patternmart.cluster import Cluster
from patternmart.errors import Failure
from shop import HEADER, load
from weblogs import line


@pytest.fixture
def other_cluster(tmp_path):
    try:
        binaries.find()
    except Failure:
        pytest.skip("there are no PostgreSQL server programs on this machine")
    cluster = Cluster(tmp_path, {"fsync": "off", "shared_buffers": "32MB"})
    cluster.start(create=True)
    yield cluster
    cluster.stop()


def test_psql_alone_refreshes_the_staging_tables(conn, db_url):
    define(conn, buyer=BUYER)
    script = r"""
        INSERT INTO patternmart.events (audience_id, event, occurred_at)
        VALUES ('007', 'purchase', now()), ('007', ' Purchase', now());
        CALL patternmart.run();
        \pset format csv
        SELECT countscore, patternstateinstanceids FROM patternmart.uari_pattern_counter;
    """
    assert psql(db_url, script).stdout.splitlines()[1:] == ["2,1"]


def test_run_every_outlives_a_server_restart(other_cluster):
    url = database.scratch_database(other_cluster.url("postgres"))
    with runner(url, "--every", "50ms") as process:
        assert "succeeded" in process.stdout.readline()
        other_cluster.stop()
        assert "Error" in process.stderr.readline()
        other_cluster.start()
        with database.connect(url) as conn:
            define(conn, buyer=BUYER)
            add(conn, "a")
            eventually(lambda: rows(conn, "TABLE patternmart.uari_pattern_counter"))
        assert process.poll() is None


def test_a_dump_with_work_pending_carries_on_in_another_cluster(conn, db_url, other_cluster):
    define(conn, buyer=BUYER, recent=BUYER | {"rolling": "3650 days"})
    add(conn, "aaabb")
    run(conn)
    add(conn, "bc")
    conn.execute("DELETE FROM patternmart.events WHERE audience_id = 'a'")
    dump = everything.dump(db_url, "--no-owner", "--no-privileges")
    url = other_cluster.url("postgres")
    assert psql(url, dump).stderr == ""

    feed = "SELECT position, pattern, audience_id, entered FROM patternmart.pattern_transitions"
    with database.connect(url) as restored:
        run(conn)
        run(restored)
        assert histogram(restored) == histogram(conn) == {1: 1, 3: 1}
        assert rows(restored, feed) == rows(conn, feed)
        assert differences(restored) == []


def test_logs_orders_and_tombstones_carry_on_after_a_restore(conn, cli, db_url, other_cluster):
    everything.fill(conn, cli)
    cli("prune", "--before", "2024-03-02")
    cli("forget", everything.ANN)
    load(cli, "logs", line("00:20", "/pricing", day="02/Mar/2024", extra="vid=b; cid=cy"))
    load(cli, "orders", HEADER, "1,tea,3,5,2024-03-01,cy")
    url = other_cluster.url("postgres")
    assert psql(url, everything.dump(db_url, "--no-owner", "--no-privileges")).stderr == ""

    feed = "SELECT position, pattern, audience_id, entered FROM patternmart.pattern_transitions"
    with database.connect(url) as restored:
        published = rows(restored, feed)
        for each in (conn, restored):
            add(each, [everything.ANN])
            run(each)
        assert everything.results(restored) == everything.results(conn)
        assert rows(restored, feed) == rows(conn, feed) != published
        assert everything.ANN not in str(everything.results(restored))
        assert differences(restored) == []


@pytest.fixture
def pooled(other_cluster):
    """Yields a function from a pool mode to a connection string that goes through PgBouncer."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        pytest.skip("PgBouncer is not installed")
    server = conninfo_to_dict(database.scratch_database(other_cluster.url("postgres")))
    owner = other_cluster.data.stat()
    with tempfile.TemporaryDirectory() as folder:
        os.chown(folder, owner.st_uid, owner.st_gid)
        # PgBouncer refuses to be root, and so has to be given a way into the server's folder.
        socket = Path(server["host"], f".s.PGSQL.{server['port']}")
        Path(folder, "server").mkdir()
        Path(folder, "server", socket.name).hardlink_to(socket)
        target = f"host={folder}/server port={server['port']} dbname={server['dbname']}"
        Path(folder, "pool.ini").write_text(
            f"[databases]\nsession = {target} user={server['user']} pool_mode=session\n"
            f"transaction = {target} user={server['user']} pool_mode=transaction\n"
            f"[pgbouncer]\nunix_socket_dir = {folder}\nauth_type = any\n"
        )
        command = [program, "--quiet", f"{folder}/pool.ini"]
        with subprocess.Popen(command, user=owner.st_uid) as process:
            base = make_conninfo(host=folder, port=6432, user=server["user"])
            eventually(lambda: psycopg.pq.PGconn.ping(base.encode()) == psycopg.pq.Ping.OK)
            yield lambda mode: make_conninfo(base, dbname=mode)
            process.kill()


def test_a_run_refuses_a_pool_in_transaction_mode_and_takes_one_in_session_mode(cli, pooled):
    refused = cli("run", "--db", pooled("transaction"))
    assert (refused.exit_code, "transaction mode" in refused.stderr) == (1, True)
    assert "succeeded" in cli("run", "--db", pooled("session")).stdout
