"""A real client of a real `ledger mcp`."""

import asyncio
import json
import os
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from jsonschema import Draft202012Validator
from mcp import Client, StdioServerParameters

from tests.support import BIN


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client
        self.tools = {tool.name: tool for tool in self.ask("list_tools").tools}

    def ask(self, method, *arguments):
        return self._portal.call(getattr(self._client, method), *arguments)

    def _call(self, tool, arguments, failing):
        result = self.ask("call_tool", tool, arguments)
        assert result.is_error == failing, result.structured_content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def __call__(self, tool, **arguments):
        Draft202012Validator(self.tools[tool].input_schema).validate(arguments)
        return self._call(tool, arguments, False)

    def error(self, tool, **arguments):
        return self._call(tool, arguments, True)

    def refusal(self, tool, **arguments):
        error = self.error(tool, **arguments)
        return error["error"], error["field"]

    def at_once(self, tool, calls):
        async def all_of_them():
            return await asyncio.gather(*(self._client.call_tool(tool, each) for each in calls))

        return [result.structured_content for result in self._portal.call(all_of_them)]


@contextmanager
def connected(book, *options, mode="auto", env=None):
    """Hosts start their servers in the home folder."""
    server = StdioServerParameters(
        command=str(BIN / "ledger"),
        args=["mcp", "-C", str(book.path), *options],
        cwd=os.environ["HOME"],
        env={"GIT_CONFIG_NOSYSTEM": "1", **(env or {})},
    )
    client = Client(server, read_timeout_seconds=120, mode=mode)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Agent(portal, client)
