"""`ledger clone`: a clone that the ledger can use, whatever git's defaults are."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.errors import Problem, Refused, Unusable
from ledger.store import network
from ledger.store.finding import locate
from ledger.store.git import complaint
from ledger.store.place import Place, checked_out
from ledger.store.remote import Remote
from ledger.store.repository import Repository


def folder_for(url: str, *, bare: bool) -> Path:
    """The one that `git clone` would choose."""
    name = re.split("[/:]", url.rstrip("/").removesuffix("/.git"))[-1].removesuffix(".git")
    return Path(f"{name}.git" if bare else name)


@contextmanager
def cloned(url: str, path: Path, *, bare: bool) -> Iterator[Place]:
    """If the clone or what follows fails, the folder is left as it was found."""
    existed = path.exists()
    if existed and (not path.is_dir() or any(path.iterdir())):
        problem = Problem("a clone needs a new or empty folder", hint="name another", file=str(path))
        raise Refused("folder_not_empty", problem)
    try:
        yield _clone(url, path, bare)
    except BaseException:
        shutil.rmtree(path, ignore_errors=True)
        if existed:
            path.mkdir(exist_ok=True)
        raise


def _clone(url: str, path: Path, bare: bool) -> Place:
    options = ("--quiet", "--bare" if bare else "--origin=origin")
    env = {"GIT_DEFAULT_REF_FORMAT": "files", "GIT_DEFAULT_HASH": "sha1"}
    done = network.run("clone", *options, "--", url, str(path), cwd=Path.cwd(), env=env, patient=True)
    if done.returncode and re.search(rb"does not exist|does not appear to be", done.stderr):
        raise Unusable("no_remote", Problem(complaint(done), "url", hint="check the address"))
    if done.returncode:
        raise network.failure("the remote", done, hint="try again")
    repo = Repository(path)
    if not repo.target("HEAD"):
        _leave_unborn_branch(repo)
    place = locate(path)
    if bare and (tip := place.tip()):
        # A bare clone does not note what the remote has, so all of it would count as unpushed.
        repo.git("update-ref", Remote(place).tracking, tip)
    return place


def _leave_unborn_branch(repo: Repository) -> None:
    """A remote that was made with another default name has a HEAD that leads nowhere."""
    trunk = Place(repo, checked_out(repo), "").trunk()
    if trunk and repo.work_tree:
        repo.git("switch", "--quiet", trunk)
    elif trunk:
        repo.git("symbolic-ref", "HEAD", f"refs/heads/{trunk}")
