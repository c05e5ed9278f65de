"""The root command, through which every error passes."""

from typing import Any

import typer
from typer.core import TyperGroup

from patternmart.exits import reported, without_passwords
from patternmart.output import printable


class ReportingGroup(TyperGroup):
    def invoke(self, ctx: Any) -> None:
        try:
            with reported():
                super().invoke(ctx)
        except typer.TyperException as error:
            # Usage errors quote the arguments, and one may be a misplaced URL.
            error.message = "\n".join(map(printable, without_passwords(error.message).split("\n")))
            raise
