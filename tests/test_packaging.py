"""The package as it is built for installing."""

import sys
import tarfile

from commands import CHECKOUT, run
from patternmart import database


def succeed(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def test_a_wheel_built_from_the_sdist_works_outside_the_checkout(tmp_path, empty_db_url):
    build = (sys.executable, "-m", "hatchling", "build", "--directory", tmp_path, "--target")
    succeed(*build, "sdist", cwd=CHECKOUT)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist:
        sdist.extraction_filter = getattr(tarfile, "data_filter", None)
        sdist.extractall(tmp_path / "source")
    succeed(*build, "wheel", cwd=next((tmp_path / "source").iterdir()))
    site, wheel = tmp_path / "site", next(tmp_path.glob("*.whl"))
    pip = (sys.executable, "-m", "pip", "install", "--no-deps", "--no-index")
    succeed(*pip, "--target", site, wheel)

    elsewhere = {"cwd": tmp_path, "PYTHONPATH": site}
    where = "from patternmart import schema; print(schema.ROOT)"
    assert succeed(sys.executable, "-c", where, **elsewhere).startswith(str(site.resolve()))
    succeed(site / "bin" / "patternmart", "migrate", "--db", empty_db_url, **elsewhere)
    database.connect(empty_db_url).close()  # The wheel's fingerprint is the checkout's.
