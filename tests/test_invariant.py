"""After any history of writes, settings and runs, every table equals the oracle's.

PATTERNMART_TEST_SEEDS sets how many histories are tried.
"""

import os

import pytest

from checked_mart import Mart
from histories import History

SEEDS = int(os.environ.get("PATTERNMART_TEST_SEEDS", "10"))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_every_table_equals_the_oracle_after_each_run(conn, cli, seed):
    mart = Mart(conn, cli)
    history = History(seed)
    # Citus refuses to move a row to another shard.
    (history.ids_are_fixed,) = conn.execute("SELECT patternmart.is_distributed()").fetchone()
    for step, *arguments in history:
        print(step, *arguments)
        getattr(mart, step)(*arguments)
