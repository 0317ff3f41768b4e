"""The pages about decisions: the log, the scoreboard, each agent and the review."""

from collections import Counter
from dataclasses import dataclass

from ledger_projections.catalog import subjects_of
from ledger_projections.decisions import records, review, scoreboard
from ledger_projections.decisions.fold import CONFIDENT
from ledger_projections.decisions.records import Decision
from ledger_projections.report import datafiles
from ledger_projections.report.calibration import Calibration
from ledger_projections.report.links import link, page_of
from ledger_projections.report.pages import Figure, Page, Part, count_of
from ledger_projections.report.trail import Trail


@dataclass(frozen=True)
class Agent:
    name: str
    row: scoreboard.ScoreboardRow
    calibration: Calibration
    counts: Counter[str]
    """Of its decisions: `all`, `open`, `missed`, `late` and `imported`."""


def decisions_part(trail: Trail) -> Part:
    state = trail.state
    decisions = [records.describe(state, event) for event in records.standing(state)]
    missed = {decision.event_id for decision in review.confident_misses(state)}
    oddities = [
        odd for subject in subjects_of(state.counts()).values() for odd in subject.irregularities(state)
    ]
    by_agent: dict[str, list[Decision]] = {}
    for decision in decisions:
        by_agent.setdefault(decision.emitted_by, []).append(decision)
    agents = [
        Agent(name, scoreboard.row_of(state, name), Calibration(own, name), _counts(own, missed))
        for name, own in sorted(by_agent.items())
    ]
    counts, overall = _counts(decisions, missed), Calibration(decisions)
    part = Part(overview={"agents": agents, "overall": overall})
    if decisions:
        part.files.update([datafiles.decision_listing(decisions, missed)])
        part.pages += [
            Page("decisions.html", "Decisions", "Decisions", "decisions.html"),
            Page("agents.html", "Agents", "Agents", "agents.html", part.overview),
            *(Page(page_of("agent", a.name), "Agents", a.name, "agent.html", {"agent": a}) for a in agents),
        ]
        part.figures.append(count_of(counts["all"], "decision", "decisions", link("decisions")))
        part.figures.append(
            count_of(counts["open"], "still open", "still open", link("decisions", state="open"))
        )
    if overall.count:
        part.figures.append(Figure(f"{overall.periods[-1].so_far:.4f}", "Brier score", overall.href))
    if decisions or oddities:
        shown = {"oddities": oddities, "missed": len(missed), "confident": CONFIDENT, "known": trail.events}
        part.pages.append(Page("review.html", "Review", "Calibration review", "review.html", shown))
    late = link("decisions", mark=datafiles.LATE)
    part.concerns += [
        count_of(len(oddities), "irregularity", "irregularities", link("review")),
        count_of(len(missed), "confident miss", "confident misses", link("review")),
        count_of(counts["late"], "decision recorded late", "decisions recorded late", late),
    ]
    return part


def _counts(decisions: list[Decision], missed: set[str]) -> Counter[str]:
    return Counter(
        all=len(decisions),
        open=sum(decision.outcome is None for decision in decisions),
        missed=sum(decision.event_id in missed for decision in decisions),
        late=sum(decision.recorded_late for decision in decisions),
        imported=sum(decision.imported for decision in decisions),
    )
