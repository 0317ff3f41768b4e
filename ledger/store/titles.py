"""Reads a revert from its title, which is all that a host's Revert button or a squash leaves of one.

Only the forms that git, hosts and `ledger undo` write count, since people start titles with the same words.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property

from ledger.store import trees
from ledger.store.repository import Repository
from ledger_events.base import AnyEvent

_NUMBER = re.compile(r"^Merged PR \d+: | \((?:pull request )?[#!]\d+\)$")
# Under such a subject, the pull request's title is the next line.
_MERGE = re.compile(r"Merge pull request #\d+|Merge branch '.+' into |Merged in \S+ \(pull request #\d+\)")
_REVERT = re.compile(r"""(Revert|Reapply) (?:"(.+)"|'(.+)'|"(.+…))""")
_UNDO_OF_ONE = re.compile(r'undo "(.+?)(?:"(?:, restore .+)?|(…))')
_UNDO_OF_MANY = re.compile(r"undo (\d[\d,]*) events(?: of ([^\s,]+))?(?:, restore .+)?")


def _lines(message: str) -> list[str]:
    return [line.strip() for line in message.strip().split("\n", 3)[:3] if line.strip()] or [""]


def title_of(message: str) -> str:
    """As its author gave it, without what a host adds."""
    subject, *rest = _lines(message)
    return rest[0] if rest and _MERGE.match(subject) else _NUMBER.sub("", subject)


def is_of_a_pull_request(message: str) -> bool:
    return title_of(message) != _lines(message)[0]


def reverted_title(message: str) -> str | None:
    """The title that a revert quotes. It ends in … if a host has cut it short."""
    found = _REVERT.fullmatch(title_of(message))
    if not found:
        return None
    quoted = found[2] or found[3] or found[4]
    if found[1] == "Revert":
        return quoted
    return f'Revert "{quoted}' if found[4] else f'Revert "{quoted}"'


def undone_by_title(message: str, removed: Iterable[AnyEvent]) -> list[AnyEvent]:
    """The removed events, if the title is the one that `ledger undo` gives to just these."""
    title = title_of(message)
    if one := _UNDO_OF_ONE.fullmatch(title):
        events = list(removed)
        summaries = (event.data.summary() for event in events)
        fits = len(events) == 1 and all(s.startswith(one[1]) if one[2] else s == one[1] for s in summaries)
    elif many := _UNDO_OF_MANY.fullmatch(title):
        events = list(removed)
        batches = {event.batch for event in events}
        fits = len(events) == int(many[1].replace(",", "")) and many[2] == (
            batches.pop() if len(batches) == 1 else None
        )
    else:
        return []
    return events if fits else []


class Titles:
    """The commits in the history of `tips`, by title."""

    def __init__(self, repo: Repository, tips: Sequence[str]) -> None:
        self._repo, self._tips = repo, tips
        self._is_ancestor = cache(repo.is_ancestor)

    def reverted_by(self, revert: str, title: str) -> list[str] | None:
        """The commits that a revert of this title can mean, or None if none before it has the title."""
        cut = title.removesuffix("…")
        fitting = [title] if cut == title else [each for each in self._by_title if each.startswith(cut)]
        bearers = (commit for each in fitting for commit in self._by_title.get(each, ()))
        named = [commit for commit in bearers if commit != revert and self._is_ancestor(commit, revert)]
        return [each for commit in named for each in self._with_its_neighbours(commit, revert)] or None

    def _with_its_neighbours(self, commit: str, revert: str) -> list[str]:
        """A pull request that was rebased is a row of commits, and may have the title of any one of them."""
        if not self._is_part_of_the_row(commit, revert):
            return [commit]

        def row(start: str, step: Callable[[str], Sequence[str]]) -> Iterator[str]:
            while fitting := [each for each in step(start) if self._is_part_of_the_row(each, revert)]:
                yield (start := fitting[0])

        return [commit, *row(commit, self._parents.__getitem__), *row(commit, self._children.__getitem__)]

    def _is_part_of_the_row(self, commit: str, revert: str) -> bool:
        """Whether it is a plain commit, of which the revert has left no file standing."""
        repo, parents = self._repo, self._parents[commit]
        if commit == revert or len(parents) != 1 or is_of_a_pull_request(repo.commit(commit).message):
            return False
        changes = trees.difference(repo, repo.tree_of(parents[0]), repo.tree_of(commit))
        after = repo.tree_of(revert)
        stands = any(now and trees.lookup(repo, after, path) == now for path, (_, now) in changes.items())
        return not stands and self._is_ancestor(commit, revert)

    @cached_property
    def _parents(self) -> dict[str, list[str]]:
        listed = self._repo.git("rev-list", "--parents", "--stdin", stdin="\n".join(self._tips).encode())
        return {line[:40]: line.split()[1:] for line in listed.decode().splitlines()}

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for commit, parents in sorted(self._parents.items()):
            for parent in parents:
                found[parent].append(commit)
        return found

    @cached_property
    def _by_title(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for commit in self._parents:
            message = self._repo.commit(commit).message
            for title in {_lines(message)[0], title_of(message)}:
                found[title].append(commit)
        return found
