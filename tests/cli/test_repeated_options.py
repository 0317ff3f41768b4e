"""An option that is given twice is never dropped in silence."""

import click
import pytest

from ledger.cli.main import program
from tests.support import commands, decision


def parsed(*arguments):
    """What the command is given, and the warnings."""
    context = program.make_context("ledger", list(arguments))
    rest = list(arguments[arguments.index(context._protected_args[0]) :])
    while isinstance(context.command, click.Group) and rest:
        name, command, rest = context.command.resolve_command(context, rest)
        context = command.make_context(name, list(rest), parent=context)
    return context.params, context.meta.get("ledger.notices", [])


def test_texts_are_joined_and_both_days_apply():
    given, warnings = parsed("append", "--signals", "a=1", "--signals-in=b=2", "--dry-run", "--dry-run")
    assert (given["signals_in"], given["dry_run"], warnings) == ("a=1\nb=2", True, [])
    given, warnings = parsed(
        "log", *(f"--{end}=2026-05-0{n}" for end in ("since", "until") for n in (3, 1, 2))
    )
    assert (given["since"].day, given["until"].day, warnings) == (3, 1, [])


@pytest.mark.parametrize(
    ("arguments", "used"),
    [
        ("append --confidence 0.1 --confidence 0.2", "'0.2'"),
        ("decisions --open --verified", "--verified"),
        ("-C one status -C two", "'two'"),
        ("-C one -C two status", "'two'"),
        ("import decisions log.md --date-order dmy --date-order mdy", "'mdy'"),
    ],
)
def test_where_one_must_win_a_warning_names_it(arguments, used):
    [warning] = parsed(*arguments.split())[1]
    assert f"only the last, {used}, is used" in warning


def test_no_option_of_any_command_loses_a_value():
    tried = 0
    for name, command in commands().items():
        is_free = [p for p in command.params if p.type is click.STRING and not p.callback]
        if any(p.required and p not in is_free for p in command.params):
            continue
        needed = [f"{p.opts[0]}=x" if isinstance(p, click.Option) else "x" for p in is_free if p.required]
        for option in (p for p in is_free if isinstance(p, click.Option)):
            given, warnings = parsed(*name.split(), *needed, option.opts[0], "one", option.opts[0], "two")
            assert "one" in given[option.name] or option.opts[0] in warnings[0]
            tried += 1
    assert tried > 50


def test_repeated_filters_all_apply(book, here):
    agents = ["coach", "mlb-waiver-analyst", "mlb-trade-analyzer"]
    ids = [book.submit(decision(emitted_by=a, recommendation=f"START {a}")).decision_id for a in agents]
    two = ["--agent", agents[0], "--agent", agents[2]]
    for command in ("decisions", "due"):
        assert [each["decision_id"] for each in here.json(command, *two)["decisions"]] == ids[::2]
    found = here.json("decisions", "--text", "start", "--text", "waiver")["decisions"]
    assert [each["decision_id"] for each in found] == [ids[1]]
    entries = here.json("log", "--id", ids[0], "--id", ids[2], "--type", "memo", "--type", "decision")[
        "entries"
    ]
    assert [each["actor"] for each in entries] == agents[::-2]
    assert book.audit.log(actor=agents[::2]) == book.audit.log(id=ids[::2])


def test_the_warning_is_in_the_json_reply(book, here):
    reply = here.json("due", "--on", "2026-01-01", "--on", "2026-01-02")
    assert (reply["on"], len(reply["warnings"])) == ("2026-01-02", 1)
