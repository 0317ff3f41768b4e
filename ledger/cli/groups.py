"""Groups whose commands are imported on demand."""

import os
from collections.abc import Mapping
from typing import Any

import click

from ledger.cli.catalog import EXAMPLES, IMPORTS, SECTIONS
from ledger.cli.repeats import keep_repeats
from ledger.errors import did_you_mean
from ledger_events.catalog import built_in_and, installed_names, is_own, subject_named
from ledger_events.subject import loaded
from ledger_events.subjects import BUILT_IN

_PIPE_CLOSED = 141


class LazyGroup(click.Group):
    def __init__(self, *args: Any, places: Mapping[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._places = places
        keep_repeats(self)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._places)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._places:
            return None
        command: click.Command = loaded(self._places[cmd_name])
        if ctx.resilient_parsing:
            from ledger.cli import completion

            completion.add_to(command)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing and self.get_command(ctx, args[0]) is None:
            hint = did_you_mean(args[0], self.list_commands(ctx))
            ctx.fail(f"there is no command {args[0]!r}" + (f"; {hint}" if hint else ""))
        name, command, rest = super().resolve_command(ctx, args)
        if command:
            keep_repeats(command)
        return name, command, rest


class SectionedGroup(LazyGroup):
    """Lists its commands by the kind of user, with an example for each."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self._places, *self._declared()]

    def _declared(self) -> list[str]:
        """The subjects whose declaration has commands. Each is a group under the subject's name."""
        return [subject.name for subject in built_in_and(installed_names()) if subject.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if is_own(cmd_name) or (cmd_name in BUILT_IN and BUILT_IN[cmd_name].commands):
            from ledger.cli.plain import group_of

            return group_of(cmd_name)
        return super().get_command(ctx, cmd_name)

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
        if declared := self._declared():
            with formatter.section("Further subjects"):
                formatter.write_dl([(name, ", ".join(subject_named(name).commands)) for name in declared])


import_ = LazyGroup("import", places=IMPORTS, help="Bring in a file, as one commit that can be reverted.")
