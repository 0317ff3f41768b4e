"""Commits the views and the report to a branch that shares no history with the ledger's."""

from collections.abc import Mapping
from datetime import datetime
from urllib.parse import quote

import pygit2

from ledger.errors import Problem, Refused, invalid
from ledger.store import commits, messages, trees
from ledger.store.pack import NewObjects
from ledger.store.place import Place
from ledger.store.writer import Writer
from ledger_projections import markdown
from ledger_projections.history import History
from ledger_projections.report.site import render_site
from ledger_projections.state import State
from ledger_projections.views import render_all

SOURCE = "Ledger-Source"
_SUBJECT = "publish the views and report of"
_ANOTHER = "choose another with --branch"


def published_files(state: State, history: History, commit: str) -> dict[str, str]:
    views = render_all(state, history)
    contents = markdown.page(
        "# The ledger's views",
        f"Derived from commit {commit} by `ledger publish`. Do not edit this branch.",
        "\n".join(f"- [{markdown.inline(name)}]({quote(name)})" for name in sorted(views)),
        "The [report](report/index.html) opens from a checkout of this branch, or from a web host.",
    )
    site = {f"report/{name}": text for name, text in render_site(state, history, commit).items()}
    # Without this file, GitHub Pages would run users' text through its templates.
    return {**views, **site, "README.md": contents, ".nojekyll": ""}


class Publication:
    """One branch to publish to. Making one refuses a branch that must not be written."""

    def __init__(self, place: Place, branch: str) -> None:
        self._place, self._repo, self._branch = place, place.repo, branch
        self._ref = f"refs/heads/{branch}"
        self._check_name()
        self._tips()

    def _check_name(self) -> None:
        branch, ref = self._branch, self._ref
        reserved = branch.startswith(("-", "refs/")) or branch in ("HEAD", "@")
        if reserved or not branch.isprintable() or not pygit2.reference_is_valid_name(ref):
            raise invalid(Problem("is not a name that git allows for a branch", "branch", branch))
        if branch.casefold() == self._place.branch.casefold():
            reason = "is the ledger's own branch, where committed views would make reverts conflict"
            raise Refused("branch_in_use", Problem(reason, "branch", branch, _ANOTHER))
        for other in (self._place.ref, *self._repo.lib.references):
            if other.startswith(f"{ref}/") or ref.startswith(f"{other}/"):
                reason = f"git cannot have it beside the branch {other.removeprefix('refs/heads/')}"
                raise Refused("branch_in_use", Problem(reason, "branch", branch, _ANOTHER))

    def _tips(self) -> tuple[str | None, str | None]:
        """The branch here, and on the remote as last fetched."""
        refs = self._ref, f"refs/remotes/{self._place.remote}/{self._branch}"
        local, remote = map(self._repo.target, refs)
        for ref, tip in zip(refs, (local, remote), strict=True):
            if tip and not self._is_published(tip):
                reason = f"{ref} is at {tip[:10]}, which `ledger publish` did not make"
                raise Refused("branch_in_use", Problem(reason, "branch", self._branch, _ANOTHER))
        return local, remote

    def _is_published(self, commit: str) -> bool:
        message = self._repo.commit(commit).message
        return message.startswith(_SUBJECT) and bool(messages.named_by(SOURCE, messages.trailers_in(message)))

    def _parents(self, local: str | None, remote: str | None) -> list[str]:
        """What another clone published is built upon, so that a push needs no force."""
        if not local or not remote:
            return [tip for tip in (local, remote) if tip]
        if self._repo.is_ancestor(remote, local):
            return [local]
        return [remote] if self._repo.is_ancestor(local, remote) else [local, remote]

    def commit(
        self,
        writer: Writer,
        files: Mapping[str, str],
        source: str,
        actor: str | None,
        now: datetime,
        dry_run: bool,
    ) -> tuple[bool, str | None]:
        """Whether it takes a new commit, and the commit that holds these files (if there is one yet)."""
        repo, (local, remote) = self._repo, self._tips()
        parents, new = self._parents(local, remote), NewObjects()
        before = repo.tree_of(parents[0]) if parents else None
        entries = {name: trees.Entry(trees.FILE, new.add("blob", files[name].encode())) for name in files}
        tree = trees.edited(repo, None, entries, new)
        is_new = tree != before or len(parents) > 1
        if dry_run:
            return is_new, None if is_new else parents[0]
        if is_new:
            for _, stored in trees.files(repo, before):
                new.contents.pop(stored.id, None)
            message = messages.compose(f"{_SUBJECT} {source[:10]}", (), [(SOURCE, source)])
            commit = writer.commit(commits.draft(repo, actor, now, message), tree, parents, new)
        else:
            commit = parents[0]
        if commit != local:
            (repo.common_dir / self._ref).parent.mkdir(parents=True, exist_ok=True)
            writer.advance_or_give_up(local, commit, ref=self._ref)
        return is_new, commit
