"""A project on a host that has no hooks of ours, and its clones."""

import os
import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from ledger import Ledger
from tests.store_support import Site, numbered, project
from tests.support import Folder


@cache
def _model(build, *arguments, **options):
    """Copying a repository is far quicker than making one. It is removed when the process ends."""
    folder = TemporaryDirectory()
    build(Path(folder.name), *arguments, **options)
    return folder


def _copy(folder, build, *arguments, **options):
    shutil.copytree(_model(build, *arguments, **options).name, folder, dirs_exist_ok=True)


def _new_ledger(folder):
    Ledger.init(folder / "book", hooks=False).close()


def new_site(folder):
    """As `Site.new(folder)`."""
    _copy(folder, _new_ledger)
    return Site(folder / "book")


def _new_host(folder, inside, **placement):
    first = project(folder / "first")
    first.git("clone", "--bare", "--template=", ".", folder / "host.git")
    first.git("remote", "add", "origin", "../host.git")
    Ledger.init(first.path / inside, **{"hooks": False, **placement}).close()
    first.git("push", "--all", "--set-upstream")


class Host(Folder):
    """`first` is the clone in which the ledger was made, with `placement` given to `Ledger.init`."""

    def __init__(self, folder, inside="", **placement):
        super().__init__(folder / "host.git")
        _copy(folder, _new_host, inside, **placement)
        self.url = self.path.as_uri()
        self._prefix = f"{inside}/" if inside and "branch" not in placement else ""
        self.first = Site(folder / "first", prefix=self._prefix)

    def plain_clone(self, name, *options):
        """One that the ledger has not seen yet."""
        Folder(self.path.parent).git("clone", *options, self.url, name)
        return Folder(self.path.parent / name)

    def clone(self, name, *options):
        return Site(self.plain_clone(name, *options).path, prefix=self._prefix)


def assert_works(path):
    """Opened anew, it takes a write and finds nothing wrong. This removes its hooks."""
    with Ledger.open(path, notify=lambda _: None) as book:
        # Otherwise `verify` starts Python once more, to try the guard.
        book.hooks.uninstall()
        assert book.submit(numbered(os.urandom(4).hex())).status == "appended"
        assert book.verify().problems == []


def standing(site):
    return [event.id for event in site.book.events()]
