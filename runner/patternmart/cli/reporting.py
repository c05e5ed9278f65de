"""The root command, through which every error passes."""

from typing import Any

import typer
from typer.core import TyperGroup

from patternmart.errors import BadInput
from patternmart.exits import reported, without_passwords
from patternmart.output import printable


class ReportingGroup(TyperGroup):
    def invoke(self, ctx: Any) -> None:
        try:
            with reported():
                try:
                    super().invoke(ctx)
                except UnicodeEncodeError as error:
                    # A file's name may hold such bytes, so they cannot be refused beforehand.
                    raise BadInput("An argument has bytes that are not UTF-8 text.") from error
        except typer.TyperException as error:
            # Usage errors quote the arguments, and one may be a misplaced URL.
            error.message = "\n".join(map(printable, without_passwords(error.message).split("\n")))
            raise
