"""The built-in subjects, in the order in which status, the report and the demo take them."""

from ledger_events.subjects import analyses, decisions, matches, memos, studies

BUILT_IN = {module.SUBJECT.name: module.SUBJECT for module in (decisions, memos, matches, studies, analyses)}
