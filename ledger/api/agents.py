"""`book.agents`: what an agent reads in order to use the ledger well."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from ledger.api.namespace import Namespace
from ledger.cache.snapshot import Snapshot
from ledger.commands.rules import Vocabulary
from ledger.errors import Problem, did_you_mean, invalid
from ledger_projections.decisions.brief import AgentBrief, brief
from ledger_projections.decisions.scoreboard import scoreboard
from ledger_projections.decisions.skill import skill


class Agents(Namespace):
    def brief(self, agent: str, *, on: date | None = None, at: str | None = None) -> AgentBrief:
        """An agent's tilt, errors of confidence, misses and what it has due by a day (default: today)."""
        day = on or self._engine.now().date()

        def query(snapshot: Snapshot) -> AgentBrief:
            found = brief(snapshot.state, agent, day, snapshot.rules.calendar.day_of)
            if not (found.verified or found.total_due or found.total_unscheduled):
                self._check_known(snapshot, agent)
            return found

        return self._engine.read(query, at)

    def _check_known(self, snapshot: Snapshot, agent: str) -> None:
        """A misspelt name must not pass for an agent with a clean record."""
        allowed = snapshot.rules.vocabulary.agents
        if allowed is not None and agent not in allowed:
            reason = f"must be one of {', '.join(allowed)}"
            raise invalid(Problem(reason, "agent", agent, did_you_mean(agent, allowed)))
        scored = [row.agent for row in scoreboard(snapshot.state).agents]
        if allowed is None and (hint := did_you_mean(agent, scored)):
            self._engine.notify(f"warning: {agent!r} has no record here; {hint}")

    def vocabulary(self, *, at: str | None = None) -> Vocabulary:
        """The agents, types and verbs that `ledger.yaml` allows. None allows anything."""
        return self._engine.read(lambda snapshot: snapshot.rules.vocabulary, at)

    def schema(self, name: str | None = None, *, at: str | None = None) -> dict[str, Any]:
        """The JSON Schema of an input or an event type, in this ledger's vocabulary; or all, by name."""
        from ledger.commands.schemas import schemas

        return schemas(name, self._engine.read(lambda snapshot: snapshot.rules, at))

    def skill(self, *, at: str | None = None) -> str:
        """A `SKILL.md` that teaches an agent this ledger's vocabulary."""
        words = self.vocabulary(at=at)
        return skill(words.agents, words.decision_types, words.verbs, words.types_without_variants)

    def serve_mcp(
        self,
        *,
        operator: bool = False,
        actor: str | None = None,
        files: str | None = None,
        tools: str | Sequence[str] | None = None,
    ) -> None:
        """Serve MCP on standard input and output, until the client leaves.

        `operator` adds the tools that take things back or set rules. `actor` is the only name that may
        write. `files` is the one folder from which a client may have files read. `tools` offers only
        these tools, subjects or sets, such as `forecasting`, and makes lists brief.
        """
        from ledger.mcp.server import serve
        from ledger.mcp.session import Session

        serve(Session(self._engine, operator=operator, actor=actor, files=files, tools=tools))
