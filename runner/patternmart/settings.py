"""Reads patternmart.toml and hands it to the database, which checks and stores it."""

import json
import math
import tomllib
from pathlib import Path

import psycopg

from patternmart.errors import BadInput
from patternmart.output import say, show


def read_document(path: Path) -> str:
    """The settings file as JSON text, with TOML's dates and times as ISO text."""
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"), parse_float=_json_float)
        # Before the database sees it, since a server may log what it is sent.
        if "://" in str(document.get("sources")):
            raise BadInput(
                f"{path} has a URL under [sources], where a password would be stored with it.",
                'Put the URL in an environment variable, and name that: url_env = "SHOP_URL"',
            )
        return json.dumps(document, default=lambda moment: moment.isoformat())
    except OSError as error:
        raise BadInput(
            f"Cannot read {path}: {error.strerror}.", "Name the settings file: apply FILE"
        ) from error
    except UnicodeDecodeError as error:
        raise BadInput(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path} is not valid TOML: {error}.", "Nothing was changed.") from error


def _json_float(text: str) -> float | str:
    """JSON has no inf or nan; as text, they reach the checks and are refused by their key."""
    return float(text) if math.isfinite(float(text)) else text


def apply_document(
    conn: psycopg.Connection, document: str, *, remove: bool = False, dry_run: bool = False
) -> None:
    """Stores the settings, shows what changed, and warns of listed events never seen."""
    try:
        new_ids = conn.execute(
            "SELECT * FROM patternmart.newly_named_ids(%s::jsonb)", (document,)
        ).fetchall()
        difference = conn.execute(
            "SELECT * FROM patternmart.apply_settings(%s::jsonb, %s, %s)",
            (document, remove, dry_run),
        ).fetchall()
    except psycopg.errors.UntranslatableCharacter as error:
        raise BadInput(r"The settings hold \u0000, which PostgreSQL cannot store.") from error

    for change, key, old_value, new_value in difference:
        value = old_value or new_value or "all defaults"
        if change == "change":
            value = f"{old_value or 'not set'} -> {new_value or 'not set'}"
        show(f"{change:<6}  {key}: {value}")

    changes = {row[0] for row in difference}
    if "keep" in changes:
        say("Definitions marked keep are stored but not in the file. --remove drops them.")
    if not changes - {"keep"}:
        say("Nothing to change.")
    else:
        say("Dry run: nothing was stored." if dry_run else "Applied. The next run adopts it.")

    for (source,) in new_ids:
        say(
            f'Warning: "{source}" was not kept from the logs loaded so far. '
            "To use it there, load each again with --replace ID."
        )
    unseen = conn.execute("SELECT * FROM patternmart.unseen_events(%s::jsonb)", (document,))
    for event, near_miss in unseen:
        advice = f' Did you mean "{near_miss}"?' if near_miss else ""
        say(f'Warning: no event named "{event}" has been seen.{advice}')
    if dry_run:
        return
    some = conn.execute("SELECT properties::text FROM patternmart.events LIMIT 1000")
    for advice in property_advice(conn, [properties for (properties,) in some]):
        say(f"Warning: {advice}")


def property_advice(conn: psycopg.Connection, samples: list[str]) -> list[str]:
    """Warnings of a `where` that spells a property otherwise than these JSON texts do."""
    rows = conn.execute("SELECT patternmart.property_advice(%s::text[]::jsonb[])", (samples,))
    return [advice for (advice,) in rows]
