"""Errors that a user can act on, each told as one plain message."""

import psycopg


class Failure(Exception):
    """The work could not be done. `hint` gives the way out."""

    exit_code = 1

    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\n{self.hint}" if self.hint else self.message


class BadInput(Failure):
    """The command line, or something that it names, is wrong."""

    exit_code = 2


REPORTED = (Failure, psycopg.Error, OSError)

_HINTS = {
    "42501": "Connect as the role that owns the database, or ask it for this right.",
    "55P03": "Another session holds a lock that this needs. Try again when it has finished.",
}


def explain(error: Failure | psycopg.Error | OSError) -> Failure:
    """Any error of the kinds in `REPORTED`, as the Failure to show for it."""
    if isinstance(error, Failure):
        return error
    if isinstance(error, OSError):
        reason = error.strerror or str(error)
        return Failure(f"{error.filename}: {reason}" if error.filename else reason)
    state, diagnostics = error.sqlstate or "", error.diag
    lines = [
        diagnostics.message_primary or str(error).strip(),
        diagnostics.message_detail,
        *getattr(error, "__notes__", ()),
    ]
    kind = BadInput if state.startswith("PM1") else Failure
    return kind("\n".join(filter(None, lines)), diagnostics.message_hint or _HINTS.get(state))
