"""Runs the commands that a message gives, as its reader would."""

import io
import re
import shlex
from contextlib import chdir, redirect_stdout

from ledger.cli.main import program
from tests.support import run


def commands_in(text):
    return [each for each in re.findall("`(.*?)`", text) if each.startswith(("git ", "ledger ", "rm "))]


def ledger(folder, *arguments, expect=0):
    """What the command prints. It runs in this process, since starting Python is most of its cost."""
    with chdir(folder), redirect_stdout(io.StringIO()) as printed:
        code = program.main([*map(str, arguments)], prog_name="ledger", standalone_mode=False) or 0
    assert code == expect, printed.getvalue()
    return printed.getvalue()


def type_in(folder, command, expect=0, **placeholders):
    for name, value in placeholders.items():
        command = re.sub(rf"(?<!\S){name}(?!\S)", shlex.quote(str(value)), command)
    if command.startswith("ledger "):
        return ledger(folder, *shlex.split(command)[1:], expect=expect)
    return run("sh", "-c", command, cwd=folder, expect=expect).stdout


def follow(text, folder, **placeholders):
    commands = commands_in(text)
    assert commands, text
    for command in commands:
        type_in(folder, command, **placeholders)


def hint_of(error, code):
    assert error.code == code, error
    return error.problems[0].hint
