"""Loading a command line's files in turn, and telling what became of each."""

from collections.abc import Sequence

import psycopg

from patternmart.errors import BadInput, explain
from patternmart.files.ledger import Connection
from patternmart.files.loader import OpenReader, Outcome, file_name, load_file
from patternmart.files.options import LoadOptions, ReadOptions
from patternmart.output import printable, say, show


def load_and_report(
    conn: Connection,
    open_reader: OpenReader,
    paths: Sequence[str],
    reading: ReadOptions,
    options: LoadOptions,
) -> None:
    """A refused file does not keep the others from loading."""
    refused = 0
    for path in paths:
        name = printable(file_name(path))
        try:
            outcome = load_file(conn, open_reader, path, reading, options)
        except (BadInput, psycopg.Error) as error:
            failure = explain(error)
            if not isinstance(failure, BadInput):
                raise
            refusal = BadInput(f"{name}: {failure.message}", failure.hint)
            if len(paths) == 1:
                raise refusal from error
            say(f"Error: {refusal}")
            refused += 1
        else:
            for warning in _warnings(outcome, options):
                say(f"{name}: {printable(warning)}")
            summary = _summary(outcome, options)
            if not outcome.is_new and reading != ReadOptions():
                summary += f". To read it with other options, use --replace {outcome.import_id}"
            show(f"{name}: {summary}.")
    if refused:
        raise BadInput(f"Not loaded: {refused} of {len(paths)} files.")


def _summary(outcome: Outcome, options: LoadOptions) -> str:
    if not outcome.is_new:
        return f"nothing new, already loaded as import {outcome.import_id}"
    if not (outcome.read or outcome.replaced):
        return "nothing new"
    parts = [f"{outcome.read:,} read, {outcome.loaded:,} loaded, {outcome.rejected:,} rejected"]
    if outcome.out_of_range:
        parts.append(f"{outcome.out_of_range:,} out of range")
    if outcome.known:
        parts.append(f"after {outcome.known:,} known already")
    what = "dry run, nothing stored" if options.dry_run else f"import {outcome.import_id}"
    if outcome.replaced:
        what += f", replacing {', '.join(map(str, outcome.replaced))}"
    return f"{', '.join(parts)} ({what})"


def _warnings(outcome: Outcome, options: LoadOptions) -> list[str]:
    warnings = [*outcome.first_rejects]
    if more := outcome.rejected - len(warnings):
        see = "" if options.dry_run else f" See: patternmart imports rejects {outcome.import_id}"
        warnings.append(f"And {more:,} more.{see}")
    if outcome.waiting:
        warnings.append(f"{outcome.waiting} It has no line end yet, so it waits for a later load.")
    return warnings + outcome.remarks
