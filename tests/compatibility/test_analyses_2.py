"""Runs stored as version 2 of `analysis.completed` open with the same reports.

`analyses-2/` is generated data: a git bundle, and the reports that it gave.
"""

from pathlib import Path

from ledger import Ledger
from tests.support import Folder

STORED = Path(__file__).with_name("analyses-2")


def test_it_opens_whole_gives_the_same_reports_and_knows_a_retry(tmp_path):
    old = Folder(tmp_path)
    old.git("clone", "--quiet", "--branch", "main", STORED / "ledger.bundle", ".")
    with Ledger.open(tmp_path) as book:
        book.rebuild()
        assert book.verify().ok
        again = book.analyses.run("Are we ready? (generated data)", analysis="own", key="own", actor="scout")
    assert (again.status, again.token_counts["total"]) == ("duplicate", 1020)
    reports = {path: text for path, text in old.views().items() if path.startswith("analyses/")}
    assert reports == Folder(STORED).views()
