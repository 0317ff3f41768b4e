"""A real ledger against a plain model, which also holds the cache and patched views to a rebuild."""

import shutil
import tempfile
from collections import Counter
from datetime import date

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from ledger import Ledger, Refused
from tests.support import Folder, calibration, decision

CREDIT = {"happened": 1, "partial": 0.5, "did not happen": 0}
PICK = st.integers(0, 99)


def pick(items, number):
    return list(items)[-1 - number % len(items)]


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.root = tempfile.mkdtemp()
        self.book = Ledger.init(self.root, hooks=False)
        self.here = Folder(self.root)
        self.cache = self.here.path / ".git/ledger/cache"
        self.old_cache = self.here.path / ".git/old-cache"
        self.issued = Counter()
        self.decisions = {}  # event id -> display id, payload, key
        self.outcomes = {}  # event id -> the decision's event id, outcome
        self.standing = set()
        self.commits = {}  # commit -> the event that it added or removed, and which

    def teardown(self):
        self.book.close()
        shutil.rmtree(self.root, ignore_errors=True)

    def moved(self, commit, event_id):
        self.standing ^= {event_id}
        self.commits[commit] = event_id, event_id in self.standing

    def outcome_of(self, decision_event):
        held = (self.outcomes[event] for event in sorted(self.standing & self.outcomes.keys()))
        return next((outcome for about, outcome in held if about == decision_event), None)

    @initialize()
    def start(self):
        self.append("lineup", "coach", False)

    @rule(
        kind=st.sampled_from(["lineup", "trade"]),
        agent=st.sampled_from(["coach", "mlb-trade-analyzer"]),
        keyed=st.booleans(),
    )
    def append(self, kind, agent, keyed):
        self.issued[kind] += 1
        name = f"2026-05-04-{kind}-{self.issued[kind]:02}"
        payload = decision(
            decision_type=kind, emitted_by=agent, recommendation=f"HOLD {name}", confidence=0.9
        )
        key = name if keyed else None
        reply = self.book.submit(payload, key=key)
        assert (reply.status, reply.decision_id) == ("appended", name)
        self.decisions[reply.event_id] = name, payload, key
        self.moved(reply.commit, reply.event_id)

    @rule(number=PICK)
    def retry(self, number):
        event_id = pick(self.decisions, number)
        name, payload, key = self.decisions[event_id]
        reply = self.book.submit(payload, key=key)
        status = "duplicate" if event_id in self.standing else "undone"
        assert (reply.status, reply.decision_id, reply.event_id) == (status, name, event_id)

    @rule(number=PICK, outcome=st.sampled_from([*CREDIT, "void"]))
    def calibrate(self, number, outcome):
        event_id = pick(self.decisions, number)
        payload = calibration(self.decisions[event_id][0], outcome=outcome, variant_that_was_right="neither")
        held = self.outcome_of(event_id)
        if event_id not in self.standing and (event_id, outcome) in self.outcomes.values():
            assert self.book.submit(payload).status in ("duplicate", "undone")
            return
        if event_id not in self.standing or held not in (None, outcome):
            with pytest.raises(Refused):
                self.book.submit(payload)
            return
        reply = self.book.submit(payload)
        assert reply.status == ("duplicate" if held else "calibrated")
        if not held:
            self.outcomes[reply.event_id] = event_id, outcome
            self.moved(reply.commit, reply.event_id)

    def reversible(self):
        return [
            commit for commit, (event, added) in self.commits.items() if (event in self.standing) == added
        ]

    @rule(number=PICK)
    def revert(self, number):
        commit = pick(self.reversible(), number)
        self.here.git("-c", "merge.renames=false", "revert", "--strategy=recursive", "--no-edit", commit)
        self.moved(self.here.git("rev-parse", "HEAD"), self.commits[commit][0])
        # What a hook would do. Running the real ones would make this several times slower.
        with self.book._engine.writer():
            self.book._engine.refresh_views()

    @rule(number=PICK)
    def undo(self, number):
        commit = pick(self.reversible(), number)
        self.moved(self.book.undo(commit, reason="a trial").commit, self.commits[commit][0])

    @rule()
    def delete_the_cache(self):
        shutil.rmtree(self.cache)

    @rule(number=PICK)
    def corrupt_the_cache(self, number):
        self.book.close()
        for file in self.cache.iterdir():
            content = file.read_bytes()
            cut = len(content) * number // 100
            file.write_bytes(content[:cut] + b"\xa5" * (len(content) - cut) * (number % 2))

    @rule()
    def copy_the_cache(self):
        self.book.close()
        shutil.copytree(self.cache, self.old_cache, dirs_exist_ok=True)

    @precondition(lambda self: self.old_cache.exists())
    @rule()
    def put_the_old_cache_back(self):
        self.book.close()
        shutil.rmtree(self.cache)
        self.old_cache.rename(self.cache)

    @invariant()
    def agrees_with_the_model(self):
        standing = {event: self.decisions[event] for event in self.decisions if event in self.standing}
        expected = [(name, self.outcome_of(event)) for event, (name, _, _) in standing.items()]
        assert [
            (found.decision_id, found.outcome) for found in self.book.decisions.search().decisions
        ] == expected
        due = self.book.decisions.due(date(2026, 6, 1)).decisions
        assert [found.decision_id for found in due] == [name for name, outcome in expected if not outcome]
        credits = {}
        for event, (_, payload, _) in standing.items():
            if self.outcome_of(event) in CREDIT:
                credits.setdefault(payload["emitted_by"], []).append(CREDIT[self.outcome_of(event)])
        board = {
            row.agent: (row.total, row.synthesis_correct) for row in self.book.decisions.scoreboard().agents
        }
        assert board == {agent: (len(earned), sum(earned)) for agent, earned in credits.items()}
        assert self.book.rebuild(check=True).ok


TestAgainstAPlainModel = Machine.TestCase
TestAgainstAPlainModel.settings = settings(max_examples=15, stateful_step_count=25)
