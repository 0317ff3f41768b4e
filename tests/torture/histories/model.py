"""What the people involved meant, kept without git and without the ledger."""

from collections import Counter, defaultdict


class Broken(AssertionError):
    """A promise was not kept. `fault` is one of a few fixed phrases."""

    def __init__(self, fault, detail):
        super().__init__(f"{fault}: {detail}")
        self.fault = fault


class Model:
    """An event stands once written, until anyone undoes it, until someone who knows that restores it."""

    def __init__(self):
        self.display_ids = {}
        self.undoers = defaultdict(set)
        self.ever_undone = set()
        self.counts = Counter()

    def standing(self):
        return {event for event in self.display_ids if not self.undoers[event]}

    def undone(self):
        return self.display_ids.keys() - self.standing()

    def write(self, receipt):
        self.display_ids[receipt.event_id] = receipt.decision_id
        self.counts["acknowledged"] += 1

    def undo(self, events, undoer):
        for event in events:
            self.undoers[event].add(undoer)
            self.ever_undone.add(event)

    def restore(self, event):
        self.undoers[event].clear()

    def abandon(self, written, undoer):
        """A branch that is never merged takes its events and its undos along."""
        for event in written:
            del self.display_ids[event]
        for undoers in self.undoers.values():
            undoers.discard(undoer)

    def check(self, where, found):
        if lost := self.standing() - found:
            raise Broken("lost", f"{sorted(lost)} in {where}")
        if back := found - self.standing():
            raise Broken("undone but standing", f"{sorted(back)} in {where}")
