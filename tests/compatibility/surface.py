"""All that a program can be written against, a fact to a line."""

import asyncio
import dataclasses
import inspect
import os
import tempfile
from functools import cached_property
from pathlib import Path

import click
from mcp import Client, StdioServerParameters
from pydantic import BaseModel

import ledger
from tests.support import BIN, commands

SNAPSHOT = Path(__file__).with_name("surface.txt")
REQUIRES = " requires:"


def _requires(subject, names):
    return " ".join([subject + REQUIRES, *sorted(names)])


def _call(subject, function):
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for position, parameter in enumerate(parameters, 1):
        place = f" at {position}" if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else ""
        yield f"{subject} takes {str(parameter).partition(':')[0].partition('=')[0]}{place}"
    named = (p for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL))
    yield _requires(subject, (p.name for p in named if p.default is p.empty))


def _methods(subject, instance):
    for name, member in vars(type(instance)).items():
        if name.startswith("_"):
            continue
        if isinstance(member, cached_property):
            yield from _methods(f"{subject}.{name}", getattr(instance, name))
        elif isinstance(member, property):
            yield f"{subject} has {name}"
        else:
            yield from _call(f"{subject}.{name}", getattr(instance, name))


def _fields(exported):
    if dataclasses.is_dataclass(exported):
        return [field.name for field in dataclasses.fields(exported) if not field.name.startswith("_")]
    if isinstance(exported, type) and issubclass(exported, BaseModel):
        return exported.model_fields
    return getattr(exported, "__optional_keys__", ())


def _python(book):
    for name in ledger.__all__:
        yield f"python {name}"
        yield from (f"python {name} has {field}" for field in _fields(getattr(ledger, name)))
    yield from _methods("python Ledger", book)


def _command_line():
    for name, command in commands().items():
        subject = f"cli {name}"
        arguments = [p for p in command.params if isinstance(p, click.Argument)]
        yield from (f"{subject} takes an argument at {n + 1}" for n in range(len(arguments)))
        for parameter in command.params:
            label = f"argument-{arguments.index(parameter) + 1}" if parameter in arguments else None
            for flag in [label] if label else [*parameter.opts, *parameter.secondary_opts]:
                if not label:
                    yield f"{subject} takes {flag}{'' if parameter.is_flag else ' VALUE'}"
                choices = getattr(parameter.type, "choices", ())
                yield from (f"{subject} {flag} may be {choice}" for choice in choices)
        yield _requires(subject, (p.opts[0] for p in command.params if p.required))


async def _tools(book, *options):
    arguments = ["mcp", "-C", str(book.path), *options]
    async with Client(
        StdioServerParameters(command=str(BIN / "ledger"), args=arguments, env=dict(os.environ))
    ) as client:
        return (await client.list_tools()).tools


def _mcp(book):
    for_all = {tool.name for tool in asyncio.run(_tools(book))}
    yield from (f"mcp {name} needs no --operator" for name in for_all)
    for tool in asyncio.run(_tools(book, "--operator")):
        yield from (f"mcp {tool.name} takes {name}" for name in tool.input_schema.get("properties", ()))
        yield _requires(f"mcp {tool.name}", tool.input_schema.get("required", ()))


def facts():
    with tempfile.TemporaryDirectory() as folder, ledger.Ledger.init(folder, hooks=False) as book:
        return {*_python(book), *_command_line(), *_mcp(book)}


def released():
    return set(SNAPSHOT.read_text().splitlines())


def broken(promised, current):
    """The promises that no longer hold. Requiring less than before breaks nothing."""
    required = {line.partition(REQUIRES)[0]: set(line.split()) for line in current if REQUIRES in line}

    def requires_less(line):
        subject, is_requirement, _ = line.partition(REQUIRES)
        return is_requirement and subject in required and required[subject] <= set(line.split())

    return sorted(line for line in promised - current if not requires_less(line))
