"""How often each agent's advocate, critic and synthesis were right, and how well it knows its odds."""

from bisect import insort
from dataclasses import dataclass
from typing import Any

from ledger_events.base import Event
from ledger_events.decisions import DecisionCalibrated, DecisionRecorded
from ledger_projections import markdown
from ledger_projections.state import State

TILT_WINDOW = 20
TILT_MINIMUM = 10
CREDIT = {"happened": 1.0, "partial": 0.5, "did not happen": 0.0}

_TALLIES = "decisions.tallies"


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
class Scoreboard:
    agents: list[ScoreboardRow]
    reliability: dict[str, list[Tenth]]


def count(state: State, decision: DecisionRecorded, event: Event[DecisionCalibrated]) -> None:
    """Add the calibration that holds for a decision to its agent's tally."""
    calibration = event.data
    credit = CREDIT.get(calibration.outcome)
    if credit is None:
        return
    tallies = state.tables[_TALLIES]
    tally = tallies.get(decision.emitted_by) or _empty_tally()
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
    insort(tally["recent"], [calibration.outcome_recorded_on.isoformat(), event.id, advocate - critic])
    del tally["recent"][:-TILT_WINDOW]
    tallies[decision.emitted_by] = tally


def tenth_of(confidence: float) -> int:
    # The small addend keeps a product such as 0.7 * 10 from landing just under its tenth.
    return min(9, int(confidence * 10 + 1e-9))


def _empty_tally() -> dict[str, Any]:
    tenths = [[0, 0.0, 0.0] for _ in range(10)]  # count, sum of confidence, sum of credit
    return {"advocate": 0, "critic": 0, "squared_error": 0.0, "tenths": tenths, "recent": []}


def tilt(lead: int, window: int) -> str:
    """`lead` is how much more often the advocate was right than the critic, in `window` decisions."""
    if window < TILT_MINIMUM or abs(lead) * 10 < window:
        return "neutral"
    return ("advocate" if lead > 0 else "critic") + ("++" if abs(lead) * 5 >= window else "+")


def row_of(state: State, agent: str) -> ScoreboardRow:
    tally = state.tables[_TALLIES].get(agent)
    return _row(agent, tally) if tally else ScoreboardRow(agent)


def _row(agent: str, tally: dict[str, Any]) -> ScoreboardRow:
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


def _tenths(tally: dict[str, Any]) -> list[Tenth]:
    return [
        Tenth(index / 10, (index + 1) / 10, n, round(stated / n, 4), round(credit / n, 4), credit)
        for index, (n, stated, credit) in enumerate(tally["tenths"])
        if n
    ]


def scoreboard(state: State) -> Scoreboard:
    tallies = state.tables[_TALLIES].items()
    return Scoreboard(
        [_row(agent, tally) for agent, tally in tallies],
        {agent: _tenths(tally) for agent, tally in tallies},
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
        *(_render_agent(row, board.reliability[row.agent]) for row in board.agents),
    )


def _render_agent(row: ScoreboardRow, tenths: list[Tenth]) -> str:
    rows = [(f"{t.lower:.1f}-{t.upper:.1f}", t.count, f"{t.stated:.2f}", f"{t.observed:.2f}") for t in tenths]
    return "\n\n".join(
        [
            f"## {markdown.inline(row.agent)}",
            f"Brier score: {row.brier:.4f} (0 is perfect; always saying 0.5 gives 0.25)",
            markdown.table(["Confidence", "Decisions", "Stated", "Observed"], rows),
        ]
    )
