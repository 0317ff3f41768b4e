"""What one client is allowed: its tools, the name that it writes under, and the files it may have read."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ledger.api.book import Ledger
from ledger.commands.decisions.vocabulary import in_force
from ledger.commands.rules import Rules
from ledger.commands.transaction import checked_name
from ledger.errors import Problem, Refused, Unusable
from ledger.handler.engine import Engine
from ledger.readers.source import Source, load_source


class Session:
    def __init__(
        self,
        engine: Engine,
        *,
        operator: bool,
        actor: str | None,
        files: str | None,
        tools: str | Iterable[str] | None = None,
    ) -> None:
        lists = [tools] if isinstance(tools, str) else tools or ()
        self.subset = [name.strip() for each in lists for name in each.split(",")] or None
        self.engine, self.book = engine, Ledger(engine)
        self.operator = operator
        self.actor = None if actor is None else checked_name(actor, "actor")
        self._files = None if files is None else Path(os.path.realpath(files))
        if self._files and not (files and self._files.is_dir()):
            raise Unusable("usage", Problem("is not a folder", "files", files))

    def rules(self) -> Rules:
        return self.engine.read(lambda snapshot: in_force(snapshot.rules, snapshot.state))

    def is_brief(self, detail: bool | None) -> bool:
        """Whether a list gives only its items' main fields. Programs rely on a full server giving all."""
        return self.subset is not None if detail is None else not detail

    def writer(self, named: str | None) -> str | None:
        self._check_pinned(named, "actor")
        return self.actor or named

    def check_payload(self, payload: Mapping[str, Any], item: int | None = None) -> None:
        """A decision counts towards the record of its `emitted_by`, whoever the actor is."""
        self._check_pinned(payload.get("emitted_by"), "emitted_by", item)

    def _check_pinned(self, named: object, field: str, item: int | None = None) -> None:
        if self.actor and named is not None and str(named).strip() != self.actor:
            reason, hint = f"this server writes only as {self.actor}", f"give {self.actor!r}"
            raise Refused("actor_pinned", Problem(reason, field, named, hint, item=item))

    def file(self, name: str, field: str) -> Source:
        """A plain file under the folder of `--files`. Hidden ones, such as .git and .env, are not data."""
        if self._files is None:
            reason = "this server reads no files"
            hint = "send the content as JSON values, or have the server started with --files DIR"
            raise Refused("file_not_allowed", Problem(reason, field, name, hint))
        path = Path(os.path.realpath(self._files / name)) if name.isprintable() else self._files
        inside = path.is_relative_to(self._files)
        hidden = inside and any(part.startswith(".") for part in path.relative_to(self._files).parts)
        # One answer for all, so that a client cannot learn what lies outside.
        if not inside or hidden or not os.path.isfile(path):
            reason = f"is not a visible file in {self._files}"
            raise Refused("file_not_allowed", Problem(reason, field, name, "give a path within that folder"))
        return Source(name, load_source(path).content)
