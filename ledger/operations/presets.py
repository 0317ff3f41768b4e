"""The `ledger.yaml` that a new ledger starts with."""

import json

from ledger.store.placement import Placement

_HEAD = """\
# The rules for writing to this ledger. No view reads them, so changing them changes no result.
format: {}
"""

_CALENDAR = """
# With a calendar, `ledger due` knows when "end of week 8" and "end of season" are.
# calendar:
#   week_1_ends: 2026-03-29
#   weeks: {16: 2026-07-19}  # a week of another length; later weeks follow on from it
#   season_ends: 2026-09-27
"""

_BASEBALL = """
# Leave a list out to accept anything.
vocabulary:
  agents:
    - mlb-lineup-optimizer
    - mlb-waiver-analyst
    - mlb-streaming-strategist
    - mlb-trade-analyzer
    - mlb-category-strategist
    - mlb-playoff-planner
    - mlb-fantasy-coach
    - coach
  decision_types: [lineup, waiver, stream, trade, category-plan, playoff-push, add-drop, ad-hoc, bootstrap]
  verbs: [START, SIT, ADD, DROP, BID $<amount>, ACCEPT, COUNTER, REJECT, STREAM, HOLD]
  types_without_variants: [bootstrap, ad-hoc]
"""

_OPEN = """
# What a decision must give. Without this section it needs every field: see `ledger schema rules`.
append:
  required: [recommendation, confidence]
  prose_signals: true

# Any agent, type and verb is accepted. To narrow that, list them:
# vocabulary:
#   agents: [planner, reviewer]
#   decision_types: [release, rollback]
#   verbs: [SHIP, WAIT, SPEND $<amount>]
#   types_without_variants: [rollback]
"""

PRESETS = {"baseball": _BASEBALL + _CALENDAR, "open": _OPEN + _CALENDAR}


def rules_text(preset: str, placement: Placement) -> str:
    lines = []
    if placement.with_code:
        lines = ["", "# Events are committed to whichever branch is checked out.", "with_code: true"]
    elif placement.branch:
        lines = ["", "# The ledger has this branch to itself.", f"branch: {json.dumps(placement.branch)}"]
        lines += [
            "# Whether a write replies only once the remote has it.",
            f"push: {json.dumps(placement.push)}",
        ]
    if placement.views:
        folder = json.dumps(placement.views.rstrip("/"), ensure_ascii=False)
        lines += ["# The project's folder that holds tracker/.", f"views: {folder}"]
    return _HEAD.format(placement.format) + "".join(f"{line}\n" for line in lines) + PRESETS[preset]
