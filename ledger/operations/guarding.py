"""Whether this clone's hooks are in place, and whether git really runs the guard."""

import os
from dataclasses import dataclass

from ledger.handler.engine import Engine
from ledger.store.place import Place
from ledger_hooks.installer import GUARDS, PROBE_ANSWER, Hook, Installer


@dataclass(frozen=True)
class HookStatus:
    """`guard` is `on`, `off`, or `broken` when it is installed but did not stop a trial move."""

    guard: str
    hooks: list[Hook]


def installer_for(place: Place) -> Installer:
    repo = place.repo
    own, active = (repo.common_dir / "hooks").resolve(), repo.hooks_folder().resolve()
    return Installer(own, active, bare=repo.work_tree is None)


def hook_status(engine: Engine) -> HookStatus:
    place = engine.place
    hooks = installer_for(place).hooks()
    overridden = place.repo.setting("ledger.guard") == "off"
    if overridden or any(hook.name == GUARDS[0] and hook.state == "off" for hook in hooks):
        return HookStatus("off", hooks)
    if place.repo.is_read_only:
        # No trial move can be made here, nor any real one.
        return HookStatus("on", hooks)
    engine.tidy()
    return HookStatus("on" if _guard_fires(place) else "broken", hooks)


def _guard_fires(place: Place) -> bool:
    """Prepare a change to a ref that the guard always refuses, and abort it if it does not."""
    probe = f"refs/ledger/probe-{os.urandom(4).hex()}-{place.pinned_branch}"
    trial = f"start\ncreate {probe} {place.tip_or_stand_in()}\nprepare\nabort\n"
    done = place.repo.try_git("update-ref", "--stdin", stdin=trial.encode())
    return done.returncode != 0 and PROBE_ANSWER.encode() in done.stderr
