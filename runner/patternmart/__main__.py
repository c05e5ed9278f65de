"""The `patternmart` program."""

import gc
import io
import sys


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Data must not vary with the locale.

    # Imports make no garbage, and searching them for some, now and at exit, is a tenth of start-up.
    gc.disable()
    from patternmart.exits import reported
    from patternmart.output import show
    from patternmart.runs import run_cycle

    gc.freeze()
    gc.enable()

    match sys.argv[1:]:
        # A scheduler's call goes direct: loading the parser takes longer than a small run.
        case ["run"] | ["run", "--db", _] as words:
            with reported():
                show(run_cycle(words[2] if len(words) > 1 else None))
        case _:
            from patternmart.cli import app

            app(prog_name="patternmart")


if __name__ == "__main__":
    main()
