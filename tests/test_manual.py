"""The manual's examples run as written, and give the output that they show."""

import gzip
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from commands import CHECKOUT, client_program, psql
from conftest import THROW_AWAY_SETTINGS
from loading import workbook
from patternmart import binaries
from patternmart.cli import app
from patternmart.cluster import Cluster
from patternmart.errors import Failure
from weblogs import line

PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
# These need a Citus cluster, hours, or a cluster of their own and so a test of their own.
APART = ("citus", "performance", "install", "operations")
NOT_RUN = re.compile(r"make |pip install |CREATE EXTENSION pg_cron")

# What the pages take for granted.
SETTINGS = """
patterns.checkout = { type = "sequence", events = ["view_product", "purchase"] }
patterns.abandoned_cart = { type = "match_all", events = ["add_to_cart"] }
sites.shop = {}
"""
FILES = {
    "patternmart.toml": SETTINGS,
    "march.csv.gz": gzip.compress(b"user,event,date\n42,view_product,2025-03-01\n"),
    "april.xlsx": workbook(A=[["user", "event", "date"], ["42", "purchase", "2025-04-01"]]),
    "orders.csv": "order_id,sku,qty,price,date,customer_id\n1,peas,2,1.50,2025-03-04,42\n",
    "products.xlsx": workbook(A=[["sku", "category"], ["peas", "Food > Frozen"]]),
    "customers.csv": "customer_id,email\n42,ann@shop.example\n",
    "access.log": f"{line()}\n",
    "some-export": """echo '{"user": "42", "updated_at": "2025-03-01", "patterns": {}}'""",
}


class Newcomer:
    """Types what a page says. `stand_ins` replace the paths and servers that it names."""

    def __init__(self, folder, monkeypatch):
        self.stand_ins = {"/var/log/nginx/access.log*": "access.log"}
        self._monkeypatch = monkeypatch
        for name, content in FILES.items():
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        (folder / "some-export").chmod(0o700)
        programs = (folder, Path(sys.executable).parent, Path(client_program("psql")).parent)
        monkeypatch.setenv("PATH", os.pathsep.join(map(str, programs)), prepend=os.pathsep)
        monkeypatch.setenv("ALEMBIC_CONFIG", str(CHECKOUT / "alembic.ini"))
        monkeypatch.chdir(folder)

    def follow(self, page):
        for language, block in blocks(page):
            for named, stand_in in self.stand_ins.items():
                block = block.replace(named, stand_in)
            getattr(self, f"_{language}")(block)

    def type(self, command):
        """Gives the output. Plain commands run in this process, which saves a start-up each."""
        assert not re.search(r"://[^/]|host=[^/%]", command), "a server that the test does not own"
        program, *words = shlex.split(command, comments=True)
        if program == "export":
            return self._monkeypatch.setenv(*words[0].split("=", 1))
        if program == "patternmart" and "|" not in words:
            words = list(map(os.path.expandvars, words))
            result = CliRunner().invoke(app, words, catch_exceptions=False)
            assert result.exit_code == 0, (command, result.stderr)
        else:
            shell = ["bash", "-uo", "pipefail", "-c", command]
            result = subprocess.run(shell, input="", capture_output=True, text=True)
            assert result.returncode == 0, (command, result.stderr)
        return result.stdout

    def _sh(self, block):
        for command in block.splitlines():
            if not NOT_RUN.match(command):
                self.type(command)

    def _console(self, block):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            output = self.type(command)
            assert not shown or output == shown

    def _sql(self, block):
        if NOT_RUN.match(block):
            return
        url = os.environ.get("PATTERNMART_DB") or Cluster.default().url("patternmart")
        result = psql(url, f"\\set ON_ERROR_STOP on\n\\t on\n{block}")
        assert result.returncode == 0, result.stderr
        if shown := re.findall(r"^-- (.*)", block, re.MULTILINE):
            assert result.stdout.split() == shown

    def _toml(self, block):
        Path("patternmart.toml").write_text(block)
        self.type("patternmart apply --dry-run")
        if "reverse_dns" in block:  # No later run may ask a name server.
            Path("patternmart.toml").unlink()

    def _csv(self, block):
        Path("events.csv").write_text(block)

    def _json(self, block):
        Path("blobs.jsonl").write_text(block)
        self.type("patternmart load states blobs.jsonl --strict")


def blocks(page):
    fenced = r"(?ms)^```(sh|console|sql|toml|csv|json)\n(.*?)^```"
    return re.findall(fenced, page.read_text(encoding="utf-8"))


@pytest.fixture
def newcomer(tmp_path, monkeypatch):
    return Newcomer(tmp_path, monkeypatch)


@pytest.mark.parametrize(
    "page", [it for it in PAGES if it.stem not in APART and blocks(it)], ids=lambda it: it.stem
)
def test_a_page_works_as_written(page, newcomer, db_url, monkeypatch):
    monkeypatch.setenv("PATTERNMART_DB", db_url)
    newcomer.type("patternmart apply")
    newcomer.type("patternmart run")
    newcomer.follow(page)


def test_installing_and_operating_work_as_written(newcomer, tmp_path, monkeypatch):
    try:
        binaries.find()
    except Failure:
        pytest.skip("the machine has no PostgreSQL server programs")
    monkeypatch.setenv("PATTERNMART_HOME", str(tmp_path))
    cluster = Cluster(tmp_path, THROW_AWAY_SETTINGS)
    cluster.start(create=True)
    try:
        newcomer.follow(CHECKOUT / "docs/install.md")

        cluster.start()
        others = "CREATE ROLE shop_app; CREATE ROLE analysts; CREATE DATABASE restored;"
        assert psql(cluster.url("postgres"), others).stderr == ""
        owner = cluster.url("shop").replace("user=patternmart", "user=mart_owner")
        newcomer.stand_ins["postgresql://mart_owner@db.example/shop"] = shlex.quote(owner)
        monkeypatch.setenv("OWNER_DB", owner)
        monkeypatch.setenv("NEW_DB", cluster.url("restored"))
        newcomer.follow(CHECKOUT / "docs/operations.md")
    finally:
        cluster.stop()


@pytest.mark.parametrize("page", PAGES, ids=lambda it: it.stem)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for name, anchor in links:
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings
            ]
