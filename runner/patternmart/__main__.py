"""The `patternmart` program."""

import atexit
import gc
import io
import sys


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Data must not vary with the locale.

    # Imports make no garbage, and searching them for some, now and at exit, is a tenth of start-up.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)

    match sys.argv[1:]:
        # A scheduler's call goes direct: typer and its pydantic take longer to load than it to run.
        case ["run"] | ["run", "--db", _] as words:
            from patternmart.exits import reported
            from patternmart.output import show
            from patternmart.runs import run_cycle

            with reported():
                show(run_cycle(words[2] if len(words) > 1 else None))
        case _:
            from patternmart.cli import app

            app(prog_name="patternmart")


if __name__ == "__main__":
    main()
