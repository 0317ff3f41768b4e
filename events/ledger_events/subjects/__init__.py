"""The built-in subjects, in the order in which status, the report and the demo take them."""

from ledger_events.subject import DetailedSubject
from ledger_events.subjects import analyses, decisions, matches, memos, questions, studies

_MODULES = (decisions, memos, matches, studies, analyses, questions)
BUILT_IN: dict[str, DetailedSubject] = {module.SUBJECT.name: module.SUBJECT for module in _MODULES}
