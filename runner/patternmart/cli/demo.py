"""The `demo` command."""

from patternmart.cli.options import Db


def demo(db: Db = None) -> None:
    """Run patterns over an invented shop, in a database of its own, and show the reports."""
    from patternmart.demo import tour

    tour.run(db)
