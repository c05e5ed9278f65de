"""Web server logs: their lines as typed fields. What the fields mean is decided in SQL."""

import os

# Polars reads this when imported. Left alone, it returns memory to the system within half a second,
# and each batch pays to have it mapped again.
os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:-1")
