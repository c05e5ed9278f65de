"""Servers for tests, plain and Citus, that hand out throw-away databases."""

import os
import secrets
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from mart import eventually
from patternmart import database, migrate

EMPTY = "TEMPLATE template0 ENCODING 'UTF8'"


class Server:
    """Makes databases that belong to a role without any special right."""

    def __init__(self, admin_url, admin):
        self._admin_url = admin_url
        self.admin = admin
        self.owner = f"patternmart_test_{secrets.token_hex(4)}"
        self._password = secrets.token_hex(16)

    def url(self, name):
        return make_conninfo(self._admin_url, dbname=name, user=self.owner, password=self._password)

    @contextmanager
    def owner_role(self):
        self.admin.execute(f"CREATE ROLE {self.owner} LOGIN PASSWORD '{self._password}'")
        try:
            self.admin.execute(f"GRANT {self.owner} TO CURRENT_USER")
            yield
        finally:
            self.admin.execute(f"DROP ROLE {self.owner}")

    @contextmanager
    def database(self, options=EMPTY):
        """Yields the name of a new database, and drops it afterwards."""
        name = f"{self.owner}_{secrets.token_hex(4)}"
        self.admin.execute(f"CREATE DATABASE {name} OWNER {self.owner} {options}")
        try:
            yield name
        finally:
            self.admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


class CitusServer(Server):
    """A coordinator, whose databases also exist on the workers that it lists."""

    def __init__(self, admin_url, admin):
        super().__init__(admin_url, admin)
        nodes = "SELECT nodename, nodeport FROM pg_dist_node WHERE isactive AND groupid > 0"
        self.workers = sorted(admin.execute(nodes))

    def connect(self, name=None, worker=None):
        """As the superuser, to a database on the coordinator or on a worker."""
        host, port = worker or (None, None)
        url = make_conninfo(self._admin_url, dbname=name, host=host, port=port)
        return psycopg.connect(url, autocommit=True)

    def on_workers(self, statement, name=None):
        for worker in self.workers:
            with self.connect(name, worker) as conn:
                conn.execute(statement)

    @contextmanager
    def database(self, options=EMPTY):
        name = f"{self.owner}_{secrets.token_hex(4)}"
        self._when_unused(f"CREATE DATABASE {name} OWNER {self.owner} {options}")
        try:
            yield name
        finally:
            self._close(name)
            self._when_unused(f"DROP DATABASE {name} WITH (FORCE)")

    def _close(self, name):
        """Keeps Citus's daemons, which connect from node to node, from coming back."""
        statement = f"ALTER DATABASE {name} ALLOW_CONNECTIONS false"
        self.admin.execute(statement)
        self.on_workers(statement)

    def _when_unused(self, statement):
        """On every node. A daemon that was just starting may still get into a closed database."""
        evict = """SELECT pg_terminate_backend(pid)
                   FROM pg_stat_activity JOIN pg_database USING (datname)
                   WHERE NOT datallowconn AND datdba = %s::regrole"""

        def succeeds(conn):
            conn.execute(evict, [self.owner])
            with suppress(psycopg.errors.ObjectInUse):
                return conn.execute(statement)

        for node in [None, *self.workers]:
            with self.connect(worker=node) as conn:
                eventually(partial(succeeds, conn))

    def join(self, name, workers):
        """Makes a cluster of an empty database on the coordinator and these workers."""
        self.on_workers("CREATE EXTENSION citus", name)
        own = "SELECT nodename, nodeport FROM pg_dist_node WHERE groupid = 0"
        with self.connect(name) as conn:
            conn.execute("CREATE EXTENSION citus")
            address = self.admin.execute(own).fetchone()
            conn.execute("SELECT citus_set_coordinator_host(%s, %s)", address)
            for worker in workers:
                conn.execute("SELECT citus_add_node(%s, %s)", worker)
            if not workers:
                conn.execute(
                    "SELECT citus_set_node_property(%s, %s, 'shouldhaveshards', true)", address
                )

    @contextmanager
    def distributed_template(self):
        with self.database() as name:
            self.join(name, self.workers)
            migrate.upgrade(self.url(name))
            with database.connect(self.url(name)) as conn:
                migrate.distribute(conn, shards=4)
            self._close(name)
            yield name


@contextmanager
def container(image):
    """Yields the URL of a server in this image, or None without a Docker engine."""
    from docker.errors import DockerException
    from testcontainers.community.postgres import PostgresContainer

    try:
        server = PostgresContainer(image, driver=None)
    except DockerException:
        yield None
        return
    with server:
        yield server.get_connection_url()


@contextmanager
def citus_server():
    with ExitStack() as stack:
        named = os.environ.get("PATTERNMART_TEST_CITUS")
        if not (url := named or stack.enter_context(container("citusdata/citus:13.2"))):
            pytest.skip("needs Citus: set PATTERNMART_TEST_CITUS, or start a Docker engine")
        admin = stack.enter_context(psycopg.connect(url, autocommit=True))
        if not named:
            admin.execute("ALTER SYSTEM SET citus.enable_unsafe_triggers = on")
            admin.execute("SELECT pg_reload_conf(), citus_set_coordinator_host('localhost', 5432)")
        server = CitusServer(url, admin)
        with server.owner_role():
            yield server
