"""Notices what got past the hooks, by comparing the branch with the last acknowledged commit."""

from dataclasses import dataclass

from ledger.errors import Problem, Refused, Unusable
from ledger.store.place import ACKNOWLEDGED, Place
from ledger.store.writer import Writer

WAY_OUT = "`ledger restore` puts it right; if it was meant, `ledger restore --accept`"


@dataclass(frozen=True)
class Sighting:
    """The branch's tip, the last acknowledged commit, and what is wrong with going from one to the other."""

    tip: str | None
    acknowledged: str | None
    trouble: Refused | None = None

    @property
    def is_news(self) -> bool:
        return self.tip is not None and self.tip != self.acknowledged and not self.trouble


def look(place: Place) -> Sighting:
    # A writer moves the branch first, so read in this order, the tip is never the older one.
    acknowledged, tip = place.repo.target(ACKNOWLEDGED), place.tip()
    if acknowledged in (None, tip):
        return Sighting(tip, acknowledged)
    if tip is None:
        hint = "`ledger restore` brings it back; if it was renamed, `git config ledger.branch NEW_NAME`"
        problems = [Problem(f"the ledger's branch {place.branch} is gone", hint=hint)]
    else:
        from ledger.store.guard import judge

        problems = [Problem(str(breach), hint=WAY_OUT) for breach in judge(place, acknowledged, tip)]
    return Sighting(tip, acknowledged, Refused("history_damaged", *problems) if problems else None)


def vouch(writer: Writer, seen: Sighting) -> None:
    """Make a sound tip the acknowledged commit, unless a writer has moved that on meanwhile."""
    if seen.tip and seen.is_news and writer.place.repo.target(ACKNOWLEDGED) == seen.acknowledged:
        if seen.acknowledged is None:
            writer.place.pin()
        writer.acknowledge(seen.tip)


def intact_tip(writer: Writer) -> str:
    """The tip to write on. Writing on a damaged one could issue an id twice, so that is refused."""
    seen = look(writer.place)
    if seen.trouble:
        raise seen.trouble
    if seen.tip is None:
        branch = writer.place.branch
        hint = f"create it with `git branch {branch} origin/{branch}`"
        raise Unusable("no_branch", Problem(f"this clone has no branch {branch} to write to", hint=hint))
    vouch(writer, seen)
    return seen.tip
