"""`ledger SUBJECT COMMAND`: the commands of a subject's declaration, with an option for each field."""

from inspect import getdoc
from typing import Any

import click

from ledger.api.book import Ledger
from ledger.api.namespace import WriteOptions
from ledger.cli.fields import options_of, stated
from ledger.cli.options import writes
from ledger.cli.output import Output, receipt_line
from ledger.commands.plain import usable_subject
from ledger_events.installed import request_model
from ledger_events.subject import loaded


def group_of(name: str) -> click.Group:
    commands = usable_subject(name).commands
    return click.Group(name, [_command(name, word, loaded(each)) for word, each in commands.items()])


def _command(subject: str, word: str, decide: Any) -> click.Command:
    model = request_model(decide)

    @click.command(word, help=getdoc(decide))
    @options_of(model)
    @writes
    def command(book: Ledger, options: WriteOptions, **given: Any) -> Output:
        fields = {model.model_fields[name].alias or name: value for name, value in stated(given).items()}
        receipt = book.run(subject, word, fields, **options)
        return Output(
            receipt, lambda: [receipt_line(receipt, receipt.batch or "".join(receipt.events)).strip()]
        )

    return command
