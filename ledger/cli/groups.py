"""Groups whose commands are imported on demand."""

import os
from collections.abc import Mapping
from importlib import import_module
from typing import Any

import click

from ledger.cli.catalog import EXAMPLES, IMPORTS, SECTIONS
from ledger.errors import did_you_mean

_PIPE_CLOSED = 141


class LazyGroup(click.Group):
    def __init__(self, *args: Any, places: Mapping[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._places = places

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._places)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._places:
            return None
        module, _, name = self._places[cmd_name].partition(":")
        command: click.Command = getattr(import_module(f"ledger.cli.{module}"), name)
        if ctx.resilient_parsing:
            from ledger.cli import completion

            completion.add_to(command)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in self._places and not ctx.resilient_parsing:
            hint = did_you_mean(args[0], self._places)
            ctx.fail(f"there is no command {args[0]!r}" + (f"; {hint}" if hint else ""))
        return super().resolve_command(ctx, args)


class SectionedGroup(LazyGroup):
    """Lists its commands by the kind of user, with an example for each."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # As after `| head`. Click would exit with 1, which here means "refused".
            os._exit(_PIPE_CLOSED)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, places in SECTIONS.items():
            commands = {name: self.get_command(ctx, name) for name in places}
            with formatter.section(title):
                formatter.write_dl([(name, c.get_short_help_str(200)) for name, c in commands.items() if c])
                formatter.write_paragraph()
                formatter.write_text(f"Example: {EXAMPLES[title]}")


import_ = LazyGroup("import", places=IMPORTS, help="Bring in a file, as one commit that can be reverted.")
