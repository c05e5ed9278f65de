"""The private cluster."""

import os
import signal
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest

from commands import PATTERNMART, psql, run
from patternmart import binaries, database, schema
from patternmart.cluster import Cluster
from patternmart.errors import Failure


@pytest.fixture(scope="module", autouse=True)
def _server_programs():
    try:
        binaries.find()
    except Failure:
        pytest.skip("the machine has no PostgreSQL server programs")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A cluster made by two commands at once, in a closed folder with a long and awkward name."""
    closed = tmp_path_factory.mktemp("closed")
    closed.chmod(0o700)
    home = closed / ("it's a long, long way to the søcket " * 3)
    environment = os.environ | {"PATTERNMART_HOME": str(home)}
    both = [subprocess.Popen([*PATTERNMART, "migrate"], env=environment) for _ in "12"]
    try:
        assert [process.wait() for process in both] == [0, 0]
        yield home
    finally:
        Cluster(home).stop()


@pytest.fixture
def cluster(home, monkeypatch):
    monkeypatch.setenv("PATTERNMART_HOME", str(home))
    return Cluster(home)


def setting(name):
    with database.connect(None) as conn:
        return conn.execute("SELECT current_setting(%s)", [name]).fetchone()[0]


def test_it_is_durable_and_off_the_network(cluster):
    expected = {
        "listen_addresses": "",
        "fsync": "on",
        "synchronous_commit": "on",
        "full_page_writes": "on",
        "server_encoding": "UTF8",
        "jit": "off",
    }
    assert {name: setting(name) for name in expected} == expected


def test_it_is_closed_to_other_users_and_opens_no_folder_above(cluster, home):
    cluster.start()
    for folder in (cluster.data, cluster.folder, home.parent):
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert (cluster.data / "postmaster.pid").stat().st_uid != 0


def test_psql_can_use_its_url(cluster):
    url = run(*PATTERNMART, "db", "url").stdout.strip()
    assert "(0 rows)" in psql(url, "TABLE patternmart.events").stdout


def test_the_variables_of_another_server_do_not_reach_it(cluster, monkeypatch):
    cluster.stop()
    for name in ("PGDATA", "PGHOST", "PGUSER", "PGDATABASE"):
        monkeypatch.setenv(name, "/nonexistent")
    monkeypatch.setenv("PGPORT", "1")
    assert setting("port") == "5432"


def test_it_starts_on_demand_for_several_callers_at_once(cluster):
    cluster.start()
    assert "Stopped" in run(*PATTERNMART, "db", "stop").stderr
    assert not cluster.stop()
    with ThreadPoolExecutor() as pool:
        assert set(pool.map(setting, ["jit"] * 4)) == {"off"}


def test_it_recovers_from_a_crash_with_its_data(cluster):
    with database.connect(None) as conn:
        conn.execute("CREATE TABLE public.kept AS SELECT 42")
        postmaster = int((cluster.data / "postmaster.pid").read_text().split()[0])
        os.kill(postmaster, signal.SIGQUIT)
        with pytest.raises(psycopg.OperationalError):
            conn.execute("SELECT pg_sleep(60)")
    with database.connect(None) as conn:
        assert conn.execute("TABLE public.kept").fetchone() == (42,)


def test_only_the_major_version_that_made_it_may_run_it(cluster):
    cluster.stop()
    marker = cluster.data / "PG_VERSION"
    major = marker.read_text()
    marker.write_text("99\n")
    try:
        with pytest.raises(Failure, match="PostgreSQL 99, which made the private cluster"):
            database.connect(None)
    finally:
        marker.write_text(major)


def test_a_command_that_may_not_create_it_fails_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATTERNMART_HOME", str(tmp_path))
    with pytest.raises(Failure, match="No database is named"):
        database.connect(None)
    assert run(*PATTERNMART, "db", "url").returncode == 1
    assert run(*PATTERNMART, "db", "stop").returncode == 0
    assert list(tmp_path.iterdir()) == []


def test_the_demo_leaves_the_main_database_uncreated_until_it_is_asked_for(tmp_path, monkeypatch):
    monkeypatch.setenv("PATTERNMART_HOME", str(tmp_path))
    try:
        with database.connect(database.scratch_database(None)) as conn:
            assert conn.info.dbname == "patternmart_demo"
        with pytest.raises(Failure, match="No database is named"):
            database.connect(None)
        with database.connect(None, create=True) as conn:
            assert schema.installed_version(conn) == schema.version()
    finally:
        Cluster(tmp_path).stop()


def test_a_wrong_folder_of_programs_is_named(tmp_path):
    result = run(*PATTERNMART, "migrate", PATTERNMART_HOME=tmp_path, PATTERNMART_PG_BIN=Path("/no"))
    assert result.returncode == 1
    assert "not in PATTERNMART_PG_BIN (/no)" in result.stderr
