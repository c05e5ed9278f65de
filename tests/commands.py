"""Run patternmart and PostgreSQL's client programs as processes of their own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from patternmart import binaries
from patternmart.errors import Failure

CHECKOUT = Path(__file__).parents[1]
PATTERNMART = [sys.executable, "-m", "patternmart"]


def run(*command, input=None, cwd=None, **env):
    return subprocess.run(
        [str(part) for part in command],
        input=input,
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in env.items()},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


def client_program(name):
    """psql or pg_dump, from beside the server programs if it is there."""
    try:
        return shutil.which(name, path=binaries.find()) or name
    except Failure:
        return name


def psql(url, script):
    return run(client_program("psql"), "--no-psqlrc", "--quiet", url, input=script)
