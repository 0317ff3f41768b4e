"""How often each agent's advocate, critic and synthesis were right, and how well it knows its odds."""

from bisect import insort
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ledger_events.base import Event
from ledger_events.decisions import DecisionCalibrated, DecisionRecorded
from ledger_projections import markdown
from ledger_projections.decisions import agents, confidence
from ledger_projections.scoring.correction import correction_from, in_short
from ledger_projections.state import State

TILT_WINDOW = 20
TILT_MINIMUM = 10
CREDIT = {"happened": 1.0, "partial": 0.5, "did not happen": 0.0}

_TALLIES = "decisions.tallies"  # an agent's name as written -> its Tally

Tally = dict[str, Any]


@dataclass(frozen=True)
class Tenth:
    """The verified decisions with a confidence from `lower` up to `upper`; the last tenth includes 1."""

    lower: float
    upper: float
    count: int
    stated: float
    observed: float
    happened: float


@dataclass(frozen=True)
class ScoreboardRow:
    """One agent's verified decisions. `brier` is absent while there are none."""

    agent: str
    total: int = 0
    advocate_correct: int = 0
    critic_correct: int = 0
    synthesis_correct: float = 0
    tilt: str = "neutral"
    brier: float | None = None


@dataclass(frozen=True)
class Group:
    """The decisions with one `value` in a field of `extra`; None is those without it."""

    value: str | None
    total: int
    brier: float | None
    corrected_brier: float | None
    agents: list[ScoreboardRow]
    corrected_by_agent: dict[str, float | None]


@dataclass(frozen=True)
class Scoreboard:
    """`corrected_brier` scores each confidence as corrected by the outcomes known before it was stated."""

    agents: list[ScoreboardRow]
    reliability: dict[str, list[Tenth]]
    corrected_brier: dict[str, float | None] = field(default_factory=dict)
    retired: list[str] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)


def count(state: State, decision: Event[DecisionRecorded], event: Event[DecisionCalibrated]) -> None:
    """Add the calibration that holds for a decision to its agent's record."""
    if event.data.outcome in CREDIT:
        tallies, agent = state.tables[_TALLIES], decision.data.emitted_by
        tallies[agent] = _add(tallies.get(agent) or _empty_tally(), decision.data, event)
        confidence.count(state, decision, event, CREDIT[event.data.outcome])


def tally_of(verified: Iterable[tuple[DecisionRecorded, Event[DecisionCalibrated]]]) -> Tally:
    tally = _empty_tally()
    for decision, event in verified:
        _add(tally, decision, event)
    return tally


def _add(tally: Tally, decision: DecisionRecorded, event: Event[DecisionCalibrated]) -> Tally:
    calibration, credit = event.data, CREDIT[event.data.outcome]
    advocate = calibration.variant_that_was_right in ("advocate", "both")
    critic = calibration.variant_that_was_right in ("critic", "both")
    tally["advocate"] += advocate
    tally["critic"] += critic
    error = decision.confidence - credit
    tally["squared_error"] += error * error
    tenth = tally["tenths"][tenth_of(decision.confidence)]
    tenth[0] += 1
    tenth[1] += decision.confidence
    tenth[2] += credit
    day = calibration.outcome_recorded_on.isoformat()
    insort(tally["recent"], [day, event.id, advocate - critic, decision.confidence])
    del tally["recent"][:-TILT_WINDOW]
    return tally


def _tally(state: State, agent: str) -> Tally | None:
    """Under all of the agent's names."""
    parts = [part for name in agents.names_of(state, agent) if (part := state.tables[_TALLIES].get(name))]
    if len(parts) < 2:
        return next(iter(parts), None)
    whole = _empty_tally()
    for part in parts:
        for name in ("advocate", "critic", "squared_error", "recent"):
            whole[name] += part[name]
        for tenth, more in zip(whole["tenths"], part["tenths"], strict=True):
            tenth[:] = [a + b for a, b in zip(tenth, more, strict=True)]
    return {**whole, "recent": sorted(whole["recent"])[-TILT_WINDOW:]}


def tenth_of(confidence: float) -> int:
    # The small addend keeps a product such as 0.7 * 10 from landing just under its tenth.
    return min(9, int(confidence * 10 + 1e-9))


def _empty_tally() -> Tally:
    tenths = [[0, 0.0, 0.0] for _ in range(10)]  # count, sum of confidence, sum of credit
    return {"advocate": 0, "critic": 0, "squared_error": 0.0, "tenths": tenths, "recent": []}


def tilt(lead: int, window: int) -> str:
    """`lead` is how much more often the advocate was right than the critic, in `window` decisions."""
    if window < TILT_MINIMUM or abs(lead) * 10 < window:
        return "neutral"
    return ("advocate" if lead > 0 else "critic") + ("++" if abs(lead) * 5 >= window else "+")


def tilt_window(state: State, agent: str) -> list[tuple[int, float]]:
    """Each decision's lead (1 if only the advocate was right, -1 if only the critic) and confidence."""
    return [(lead, stated) for _, _, lead, stated in (_tally(state, agent) or _empty_tally())["recent"]]


def row_of(state: State, agent: str) -> ScoreboardRow:
    name, tally = agents.current_name(state, agent), _tally(state, agent)
    return _row(name, tally) if tally else ScoreboardRow(name)


def _row(agent: str, tally: Tally) -> ScoreboardRow:
    total = sum(tenth[0] for tenth in tally["tenths"])
    credit = float(sum(tenth[2] for tenth in tally["tenths"]))
    return ScoreboardRow(
        agent,
        total,
        tally["advocate"],
        tally["critic"],
        int(credit) if credit.is_integer() else credit,
        tilt(sum(entry[2] for entry in tally["recent"]), len(tally["recent"])),
        round(tally["squared_error"] / total, 4),
    )


def _tenths(tally: Tally) -> list[Tenth]:
    return [
        Tenth(index / 10, (index + 1) / 10, n, round(stated / n, 4), round(credit / n, 4), credit)
        for index, (n, stated, credit) in enumerate(tally["tenths"])
        if n
    ]


def scoreboard(state: State) -> Scoreboard:
    """From running totals, so it is quick, and without corrected scores: see `standings`."""
    names = {agents.current_name(state, name) for name, _ in state.tables[_TALLIES].items()}
    return of_tallies(state, {name: tally for name in names if (tally := _tally(state, name))})


def of_tallies(state: State, tallies: Mapping[str, Tally]) -> Scoreboard:
    return Scoreboard(
        [_row(agent, tallies[agent]) for agent in sorted(tallies)],
        {agent: _tenths(tallies[agent]) for agent in sorted(tallies)},
        retired=[agent for agent in sorted(tallies) if agents.is_retired(state, agent)],
    )


def render(state: State) -> str:
    board = scoreboard(state)
    headers = ["Agent", "Total decisions", "Advocate correct", "Critic correct", "Synthesis correct", "Tilt"]
    rows = [
        (row.agent, row.total, row.advocate_correct, row.critic_correct, row.synthesis_correct, row.tilt)
        for row in board.agents
    ]
    return markdown.page(
        "# Variant Scoreboard",
        f"Verified decisions only; void ones count nowhere. Tilt looks at an agent's last {TILT_WINDOW}.",
        markdown.table(headers, rows),
        *(_render_agent(state, row, board.reliability[row.agent]) for row in board.agents),
    )


def _render_agent(state: State, row: ScoreboardRow, tenths: list[Tenth]) -> str:
    rows = [(f"{t.lower:.1f}-{t.upper:.1f}", t.count, f"{t.stated:.2f}", f"{t.observed:.2f}") for t in tenths]
    blocks = [f"## {markdown.inline(row.agent)}"]
    if former := agents.names_of(state, row.agent)[1:]:
        blocks.append(f"Formerly: {markdown.inline(', '.join(former))}")
    if agents.is_retired(state, row.agent):
        blocks.append("Retired.")
    blocks.append(f"Brier score: {row.brier:.4f} (0 is perfect; always saying 0.5 gives 0.25)")
    record = confidence.record_of(state, row.agent)
    if correction_from(record).is_beyond_chance:
        blocks.append(f"Corrected: {in_short(record, 'its')}")
    return "\n\n".join([*blocks, markdown.table(["Confidence", "Decisions", "Stated", "Observed"], rows)])
