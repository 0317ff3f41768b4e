"""Makes a ledger: a repository of its own, or a folder in one that exists."""

from pathlib import Path

from ledger.errors import Problem, Refused, Unusable, did_you_mean
from ledger.handler.engine import Engine
from ledger.operations.presets import PRESETS
from ledger.outputs.tracker import ignore_patterns
from ledger.store import commits, messages, trees
from ledger.store.git import git
from ledger.store.pack import NewObjects
from ledger.store.place import RULES_FILE, Place, find
from ledger.store.repository import Repository

# Line endings are never converted, so that an event's bytes are the same in every work tree.
_PIN_BYTES = "-text -filter -ident -working-tree-encoding"


def new_repository(path: Path, *, bare: bool) -> Repository:
    """In the formats that libgit2 can open, whatever the user's defaults are."""
    path.mkdir(parents=True, exist_ok=True)
    options = ["--quiet", "--initial-branch=main", "--object-format=sha1", *["--bare"] * bare]
    git("init", *options, cwd=path, env={"GIT_DEFAULT_REF_FORMAT": "files"})
    return Repository(path)


def place_for(path: Path, *, bare: bool) -> Place:
    """Where a ledger at this path is or would be. Makes the repository if there is none."""
    repo = _enclosing(path)
    if repo is None or (bare and repo.git_dir != path):
        if bare and path.exists() and any(path.iterdir()):
            raise Refused("folder_not_empty", Problem("a bare ledger needs an empty folder", file=str(path)))
        repo = new_repository(path, bare=bare)
    root = repo.home
    if not path.is_relative_to(root) or (path != root and path.is_relative_to(repo.git_dir)):
        raise Refused("unusable_folder", Problem("is inside git's own folder", file=str(path)))
    prefix = "" if path == root else f"{path.relative_to(root).as_posix()}/"
    existing = find(repo)
    if existing and existing.prefix != prefix:
        reason = f"this repository already has a ledger, in {root / existing.prefix}"
        raise Refused("ledger_exists", Problem(reason, hint=f"for another, first run `git init {path}`"))
    head = repo.symbolic_target("HEAD")
    if not existing and not head:
        raise Refused(
            "detached_head", Problem("HEAD is detached", hint="check out the ledger's branch first")
        )
    return existing or Place(repo, str(head).removeprefix("refs/heads/"), prefix)


def _enclosing(path: Path) -> Repository | None:
    try:
        return Repository(next(folder for folder in (path, *path.parents) if folder.exists()))
    except Unusable as error:
        if error.code == "no_repository":
            return None
        raise


def check_preset(preset: str) -> None:
    if preset not in PRESETS:
        reason = f"must be one of {', '.join(PRESETS)}"
        raise Unusable("usage", Problem(reason, "preset", preset, did_you_mean(preset, PRESETS)))


def found(engine: Engine, preset: str, actor: str | None = None) -> bool:
    """Commit the ledger's first files, and nothing else. False if it was there already."""
    place, repo = engine.place, engine.place.repo
    with engine.writer() as writer:
        tip = place.tip()
        is_new = find(repo) is None
        if is_new:
            new = NewObjects()
            edits = {
                place.prefix + name: trees.Entry(trees.FILE, new.add("blob", text.encode()))
                for name, text in _first_files(place, tip, preset).items()
            }
            message = messages.compose(f"start a ledger ({preset} vocabulary)", (), [])
            tree = trees.edited(repo, repo.tree_of(tip), edits, new)
            draft = commits.draft(repo, actor, engine.now(), message)
            writer.advance_or_give_up(tip, writer.commit(draft, tree, [tip] if tip else [], new))
        place.pin()
        engine.refresh_views()
    return is_new


def _first_files(place: Place, tip: str | None, preset: str) -> dict[str, str]:
    def taken(name: str) -> bool:
        return bool(place.file(tip, name) or (place.folder and (place.folder / name).exists()))

    for name in ("events", RULES_FILE):
        if taken(name):
            hint = "give the ledger a folder of its own, as in `ledger init records`"
            raise Refused("folder_in_use", Problem("is there already", hint=hint, file=place.prefix + name))
    files = {RULES_FILE: PRESETS[preset]}
    # A project's own dot files are never edited.
    if taken(".gitattributes"):
        files["events/.gitattributes"] = f"* {_PIN_BYTES}\n"
    else:
        files[".gitattributes"] = f"/events/** {_PIN_BYTES}\n"
    if not taken(".gitignore"):
        files[".gitignore"] = "".join(f"/{pattern}\n" for pattern in ignore_patterns(place, tip))
    return files
