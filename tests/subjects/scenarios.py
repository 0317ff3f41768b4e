"""For each subject, writes that follow on from each other and record every one of its event types."""

from ledger import Source
from tests.analyses_support import meta_inputs
from tests.matches_support import PLAYERS, csv_file, memo, recording, row
from tests.studies_support import AUDIT, REASONS, plan
from tests.support import calibration, decision

FIRST = "2026-05-04-lineup-01"


def write(method, *arguments, **named):
    """A call such as `book.studies.register(...)`, which still takes the book and the options of a write."""

    def call(book, **options):
        target = book
        for name in method.split("."):
            target = getattr(target, name)
        return target(*arguments, **named, **options)

    return call


def incident(ticket):
    return write("run", "acme_incidents", "report", {"ticket": ticket, "service": "search", "minutes": 5})


SCENARIOS = {
    "decisions": [
        write("submit", decision()),
        write("decisions.postpone", FIRST, "2026-05-09"),
        write("submit", [calibration(), decision(confidence=0.9)]),
        write("decisions.flag", Source("stray.md", b"A stray note.")),
    ],
    "memos": [
        write("memos.ratify", memo()),
        write(
            "memos.ratify", memo(title="Sooner", supersedes="memo-01", parameters={"ladder": {"k_start": 9}})
        ),
    ],
    "matches": [
        write("matches.import_identities", {"players": PLAYERS}),
        write("matches.alias", "Adeline", "a"),
        write("matches.import_recordings", [recording("known", "01T20:00:00", winner=1), recording()]),
        write("matches.import_sheet", csv_file(row(date="5.1.26"), row(date="5.3.26")), "club"),
        write("matches.adjudicate", "m1", "team2", note="seen"),
    ],
    "studies": [
        write("studies.register", plan()),
        write("studies.measure", "eye", values={"signal": 0.1}, n={"signal": 50}),
        write("studies.amend", "eye", **AUDIT),
        write("studies.measure", "eye", values={"signal": 0.25}, n={"signal": 50}),
        write("studies.decide", "eye", "promote", **REASONS),
        write("studies.carry_debt", "eye", "Measure another season"),
        write("studies.close_debt", "eye", 1, resolution="Done"),
    ],
    "analyses": [
        write(
            "analyses.add_knowledge", {"title": "Armour", "text": "It stacks.", "source": "Notes", "tier": 1}
        ),
        write("analyses.run", "What is strong on this patch?", meta_inputs(), analysis="meta"),
    ],
    "acme_incidents": [incident("INC-1"), incident("INC-2"), incident("INC-3")],
}
