"""The `ledger.yaml` that a new ledger starts with."""

from ledger_events.codec import FORMAT

_HEAD = f"""\
# The rules for writing to this ledger. No view reads them, so changing them changes no result.
format: {FORMAT}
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
    - coach
  decision_types: [lineup, waiver, stream, trade, category-plan, playoff-push, add-drop, ad-hoc, bootstrap]
  verbs: [START, SIT, ADD, DROP, BID $<amount>, ACCEPT, COUNTER, REJECT, STREAM, HOLD]
  types_without_variants: [bootstrap, ad-hoc]
"""

_OPEN = """
# Any agent, type and verb is accepted. To narrow that, list them:
# vocabulary:
#   agents: [planner, reviewer]
#   decision_types: [release, rollback]
#   verbs: [SHIP, WAIT, SPEND $<amount>]
#   types_without_variants: [rollback]
"""

PRESETS = {"baseball": _HEAD + _BASEBALL + _CALENDAR, "open": _HEAD + _OPEN + _CALENDAR}
