"""`demo`: a full tour in a database of its own."""

import subprocess

import pytest
from psycopg.conninfo import conninfo_to_dict


@pytest.fixture
def demo(cli, db_url, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    server.admin.execute(f"ALTER ROLE {server.owner} CREATEDB")
    yield lambda: cli("demo", "--db", f"{db_url} sslpassword=hunter2")
    server.admin.execute(f"ALTER ROLE {server.owner} NOCREATEDB")
    owned = "SELECT FROM pg_database WHERE datname = 'patternmart_demo' AND datdba = %s::regrole"
    if server.admin.execute(owned, [server.owner]).rowcount:
        server.admin.execute("DROP DATABASE patternmart_demo WITH (FORCE)")


def test_the_demo_repeats_itself_spares_the_users_database_and_suggests_steps_that_work(
    demo, conn, db_url, tmp_path
):
    conn.execute("INSERT INTO patternmart.events VALUES ('1', 'mine', now())")
    first, second = demo(), demo()

    assert (first.exit_code, second.exit_code) == (0, 0), first.stderr
    assert first.stdout == second.stdout
    for kind in ("match_all", "counter", "weighted_counter", "sequence"):
        assert f" {kind} " in first.stdout
    page = tmp_path / "patternmart-demo.html"
    assert first.stdout.split()[-1] == page.as_uri()
    assert "Funnel of checkout" in page.read_text()
    assert "hunter2" not in first.output
    assert conn.execute("SELECT event FROM patternmart.events").fetchall() == [("mine",)]
    assert conn.execute("SELECT * FROM patternmart.definitions").fetchall() == []

    steps = second.stdout.split("Try next")[1].split("\n", 1)[1].split("\n\n")[0]
    steps = steps.replace(" password=...", f" password={conninfo_to_dict(db_url)['password']}")
    result = subprocess.run(["sh", "-ec", steps], cwd=tmp_path, capture_output=True, text=True)

    assert result.returncode == 0, result.stderr
    assert "Customer" in result.stdout
    assert "equal a build from scratch" in result.stderr
