"""The gates of the `fairness` analysis."""

from collections.abc import Callable

from ledger_projections.analyses.draft import Draft
from ledger_projections.analyses.fairness.criteria import RUBRIC
from ledger_projections.analyses.fairness.dimensions import has_signals
from ledger_projections.analyses.gates import Failure, Gate


def _asked_for(draft: Draft) -> list[str]:
    asked = draft.figures.get("dimensions")
    return [str(name) for name in asked] if isinstance(asked, list) else []


def _scored(*wanted: str) -> Callable[[Draft], Failure | None]:
    def check(draft: Draft) -> Failure | None:
        match draft.figures.get("scorecard"):
            case {"dimensions": list(rows)}:
                scored = [
                    row.get("name") for row in rows if isinstance(row, dict) and row.get("score") is not None
                ]
            case _:
                scored = []
        lacking = (name for name in wanted if name in (_asked_for(draft) or wanted) and name not in scored)
        names = draft.say.listed(draft.say(name, RUBRIC[name][0]) for name in lacking)
        return (
            Failure(draft.say(f"nothing is stated on {names}", f"chưa có thông tin về {names}"))
            if names
            else None
        )

    return check


def _risks_have_signals(draft: Draft) -> Failure | None:
    is_judged = any(
        row.get("games") and row.get("status") in ("look", "clear") for row in draft.rows("signals")
    )
    if has_signals(_asked_for(draft)) and not is_judged:
        return Failure(
            draft.say("the ledger has too few games for any signal", "sổ cái có quá ít trận để tính tín hiệu")
        )
    if "risks" not in draft.authors:
        return Failure(draft.say("no step weighed the risks", "chưa bước nào đánh giá rủi ro"))
    return None


GATES = (
    Gate(
        "G1",
        (
            "Format, integrity, rules and incentives scored",
            "Chấm điểm thể thức, liêm chính, luật và động lực",
        ),
        _scored("format", "integrity", "rules", "incentives"),
    ),
    Gate("G2", ("Integrity risks with their signals", "Rủi ro liêm chính kèm tín hiệu"), _risks_have_signals),
    Gate(
        "G3",
        ("Disputes and incentives addressed", "Đề cập tranh chấp và động lực"),
        _scored("disputes", "incentives"),
    ),
    Gate(
        "G4",
        ("Inclusion and accessibility scored", "Chấm điểm hòa nhập và khả năng tiếp cận"),
        _scored("inclusion", "accessibility"),
    ),
)
