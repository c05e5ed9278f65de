"""A short round of `make chaos`."""

import os
import sys

import pytest

import commands


@pytest.mark.skipif("PATTERNMART_TEST_DB" in os.environ, reason="needs a server that it may crash")
def test_nothing_is_lost_or_doubled_under_faults():
    result = commands.run(
        sys.executable, "-m", "chaos", "--faults", 12, cwd=commands.CHECKOUT / "tests"
    )
    assert result.returncode == 0, result.stderr
    assert "exact after" in result.stdout
