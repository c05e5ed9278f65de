"""A real PostgreSQL server for the session, and a fresh database for each test."""

import gc
import os
import signal
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
from typer.testing import CliRunner

from patternmart import binaries, database, migrate
from patternmart.cli import app
from patternmart.cluster import Cluster
from patternmart.errors import Failure
from servers import Server, citus_server, container

pytest_plugins = ["sources"]

THROW_AWAY_SETTINGS = {
    "fsync": "off",
    "full_page_writes": "off",
    "shared_buffers": "128MB",
    "min_dynamic_shared_memory": "0",
    "max_wal_size": "1GB",
}


def pytest_addoption(parser):
    parser.addoption("--citus", action="store_true", help="give every test a distributed database")


def pytest_collection_finish():
    gc.freeze()  # Or each full collection would search all that the tests have imported.
    # A background job ignores Ctrl-C, and so would the processes that tests interrupt.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@contextmanager
def private_server():
    with tempfile.TemporaryDirectory(prefix="patternmart-") as home:
        cluster = Cluster(Path(home), THROW_AWAY_SETTINGS)
        cluster.start(create=True)
        try:
            yield cluster.url("postgres")
        finally:
            cluster.stop()


@pytest.fixture(scope="session")
def admin_url():
    """The test server, as a role that may create roles and databases."""
    if named := os.environ.get("PATTERNMART_TEST_DB"):
        yield named
        return
    try:
        binaries.find()
        provider = private_server()
    except Failure:
        if os.environ.get("PATTERNMART_PG_BIN"):
            raise
        provider = container("postgres:18")
    with provider as url:
        if url is None:
            pytest.exit("Tests need PostgreSQL: run `make test`, or set PATTERNMART_TEST_DB.", 1)
        yield url


@pytest.fixture(scope="session")
def server(admin_url):
    with psycopg.connect(admin_url, autocommit=True) as admin:
        server = Server(admin_url, admin)
        with server.owner_role():
            yield server


@pytest.fixture(scope="session")
def template(server):
    """The name of a migrated database to clone. Like most real ones, it does not sort by bytes."""
    has_icu = server.admin.execute("SELECT FROM pg_collation WHERE collprovider = 'i'").rowcount
    locale = "LOCALE_PROVIDER icu ICU_LOCALE 'en-US'" if has_icu else ""
    with server.database(f"TEMPLATE template0 ENCODING 'UTF8' {locale}") as name:
        migrate.upgrade(server.url(name))
        yield name


@pytest.fixture(scope="session")
def citus():
    with citus_server() as server:
        yield server


@pytest.fixture(scope="session")
def citus_template(citus):
    with citus.distributed_template() as name:
        yield name


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_users_databases(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PATTERNMART_DB", raising=False)
        patch.setenv("PATTERNMART_HOME", str(tmp_path_factory.mktemp("home")))
        yield
        Cluster.default().stop()


@pytest.fixture
def empty_db_url(server):
    with server.database() as name:
        yield server.url(name)


@pytest.fixture
def db_url(request):
    on_citus = request.config.getoption("citus") or request.node.get_closest_marker("citus")
    fixtures = ("citus", "citus_template") if on_citus else ("server", "template")
    server, template = map(request.getfixturevalue, fixtures)
    with server.database(f"TEMPLATE {template} STRATEGY file_copy") as name:
        yield server.url(name)


@pytest.fixture
def conn(db_url):
    with database.connect(db_url) as connection:
        yield connection


@pytest.fixture
def cli(db_url):
    """Runs the command line in this process. An error that would be a traceback is raised."""

    def run(*args, input=None):
        return CliRunner().invoke(
            app,
            [str(arg) for arg in args],
            input=input,
            env={"PATTERNMART_DB": db_url},
            catch_exceptions=False,
        )

    return run


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data sets are not in ../shared/data")
    return folder
