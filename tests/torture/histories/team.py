"""Picks what happens next, and checks the promises after each step and whenever everything is shared."""

import random

from tests.hosting import CLONE_KINDS, WAYS, Host
from tests.torture.histories.desk import OWN, SHARED
from tests.torture.histories.member import Member, MemberWithCode
from tests.torture.histories.model import Broken, Model

_WEIGHTS = {
    "write": 22,
    "undo": 12,
    "revert": 7,
    "sync": 10,
    "pull": 10,
    "fetch_shallow": 8,
    "commit_code": 4,
    "litter": 9,
    "propose": 14,
    "press_revert": 6,
    "edit_in_browser": 5,
    "settle_and_restore": 2,
}


class Team:
    def __init__(self, folder, placement, seed, clones_with_hooks=2):
        self.chance, self.model = random.Random(f"{placement} {seed}"), Model()
        self.host = Host(folder, placement)
        for name in (OWN, SHARED):
            self.host.commit_file(name, "as committed\n")
        member = MemberWithCode if placement == "with code" else Member
        hooked = self.chance.sample(list(CLONE_KINDS), clones_with_hooks)
        self.members = [
            member(self.host, kind, self.model, self.chance, kind in hooked) for kind in CLONE_KINDS
        ]
        self._merged, self._edits, self._views, self._steps = [], 0, {}, []

    def work(self, steps):
        try:
            member = self.members[0]
            for name in self.chance.choices(list(_WEIGHTS), list(_WEIGHTS.values()), k=steps):
                # Most faults need several steps in a row by one member.
                if self.chance.random() < 0.4:
                    member = self.chance.choice(self.members)
                self.step(member, name)
            self.settle()
        except Exception as error:
            error.add_note(f"in {self.host.folder}, after: {', '.join(self._steps)}")
            raise
        for member in self.members:
            member.site.book.close()
        return self.model.counts

    def step(self, member, name):
        self._steps.append(f"{member.name} {name}")
        self.model.counts["steps"] += 1
        getattr(self, name)(member) if hasattr(self, name) else getattr(member, name)()
        member.check()

    def litter(self, member):
        member.desk.litter(self.chance, f"coming-{self._edits}")

    def edit_in_browser(self, _):
        self.host.commit_file(self.chance.choice([SHARED, f"coming-{self._edits}"]), f"{self._edits}\n")
        self._edits += 1

    def propose(self, member):
        way = self.chance.choice(WAYS)
        self._steps[-1] += f" {way}"
        if merged := member.propose(way):
            self._merged.append(merged)

    def press_revert(self, _):
        """On a pull request that only added events. Taking back an undo is `settle_and_restore`."""
        if not self._merged:
            return
        merged, standing = self._merged.pop(), self.host.ids()
        only_added = self.host.ids(merged.before) < self.host.ids(merged.after)
        if only_added and self.host.revert(merged, self.chance.choice(WAYS)):
            self.model.undo(standing - self.host.ids(), "the Revert button")
            self.model.counts["presses of the Revert button"] += 1

    def settle_and_restore(self, member):
        self.settle()
        self._merged.clear()
        for each in self.members:
            each.forget_undos()
        member.restore()

    def settle(self):
        """Everyone shares what they have. Then every clone must be as the model says, and the same."""
        for member in self.members:
            member.share_everything()
        self._mend_what_the_host_revived(self.members[0])
        self.model.check("the remote", self.host.ids())
        for member in self.members:
            member.catch_up()
            member.check()
            self.model.check(member.name, set(member.site.ids()))
            self._check_clone(member)

    def _mend_what_the_host_revived(self, member):
        """A host runs no guard. If it revives an event, CI's `verify` fails, and someone runs `restore`."""
        member.catch_up()
        if {fault.check for fault in member.site.book.verify().problems} == {"revived"}:
            member.follow_hints(member.site.book.restore)
            member.share_everything()
            self.model.counts["mended by restore"] += 1

    def _check_clone(self, member):
        site = member.site
        problems = site.book.verify().problems
        is_shallow = any("history is missing" in fault.reason for fault in problems)
        if problems[is_shallow:]:
            raise Broken("stuck", f"{member.name}: {problems}")
        if not site.tracker.exists():
            site.book.rebuild()
        for name, text in site.views().items():
            # A shallow clone's recipes say that history is missing.
            is_comparable = not (is_shallow and name == "undo-recipes.md")
            if is_comparable and self._views.setdefault((site.tip(), name), text) != text:
                raise Broken("clones that differ", f"{name} in {member.name}")
        if self.host.placement == "with code":
            for event in self.model.standing():
                if event not in str(site.book.audit.show(self.model.display_ids[event])):
                    raise Broken("ids issued twice", self.model.display_ids[event])
