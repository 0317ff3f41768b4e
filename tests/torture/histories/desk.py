"""A user's uncommitted work in one clone, which no ledger command may change."""

import shutil

from tests.torture.histories.model import Broken

SHARED = "shared.txt"
OWN = "own.txt"


class Desk:
    def __init__(self, site):
        self._site = site
        self._texts = {}
        self._staged = set()

    def litter(self, chance, coming):
        """`coming` is the name of a file that the remote is about to get."""
        untracked = f"draft-{chance.randrange(3)}.txt"
        name = chance.choice([OWN, SHARED, coming, f"{coming}/inside.txt", untracked])
        file = self._site.path / name
        if file.is_dir() or file.parent.is_file():
            return
        file.parent.mkdir(exist_ok=True)
        self._texts[name] = f"uncommitted work {chance.random()}\n"
        file.write_text(self._texts[name])
        self._staged.discard(name)
        if name == untracked and chance.random() < 0.5:
            self._site.git("add", name)
            self._staged.add(name)

    def unstage(self):
        """Git neither merges nor reverts with staged work."""
        self._site.git("reset", "--quiet")
        self._staged.clear()

    def make_way(self):
        """The user gives up what collides with the remote's files. False if nothing does."""
        colliding = [name for name in self._texts if name != OWN and not name.startswith("draft-")]
        for name in colliding:
            del self._texts[name]
            top = self._site.path / name.partition("/")[0]
            shutil.rmtree(top) if top.is_dir() else top.unlink(missing_ok=True)
        if SHARED in colliding:
            self._site.git("restore", SHARED)
        return bool(colliding)

    def check(self):
        for name, text in self._texts.items():
            file = self._site.path / name
            if not file.is_file() or file.read_text() != text:
                raise Broken("users' files changed", file)
        for name in self._staged:
            if self._site.try_git("show", f":{name}").stdout != self._texts[name]:
                raise Broken("users' files changed", f"the staged {name} in {self._site.path}")
