"""One function for each target. Both sides of a comparison take turns, and the median counts."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import count, product
from pathlib import Path
from statistics import median

from benchmarks import baselines, ledgers, sports
from ledger import Ledger
from ledger.demo.matches import generated_league

USUAL, LARGE = 3_000, 30_000
LEDGER = str(Path(sys.executable).with_name("ledger"))
_FRESH = count(10**6 + 1)


@dataclass(frozen=True)
class Result:
    """Without a `baseline`, the target is for the figure itself."""

    work: str
    ours: float
    baseline: float | None
    unit: str
    target: float
    at_least: bool = False

    @property
    def figure(self) -> float:
        return self.ours / (self.baseline or 1)

    @property
    def holds(self) -> bool:
        return self.figure >= self.target if self.at_least else self.figure <= self.target


class Workshop:
    """Builds each ledger once, and hands out copies."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._names = folder, count()

    def scratch(self) -> Path:
        return self._folder / "scratch" / str(next(self._names))

    def ledger(self, events: int, *, bare: bool, subject: str = "decisions") -> Path:
        original, copy = self._folder / f"{events}-{subject}-{'bare' if bare else 'tree'}", self.scratch()
        if not original.exists():
            # In a process of its own, or its garbage would slow whatever is measured next.
            with ProcessPoolExecutor(1) as builder:
                builder.submit(
                    ledgers.imported, self.scratch(), events, bare=bare, subject=subject
                ).result().rename(original)
        shutil.copytree(original, copy)
        if not bare:
            ledgers.git(copy, "update-index", "--refresh")
        with Ledger.open(copy) as book:
            book.submit(ledgers.decision(next(_FRESH)))
        os.sync()
        return copy


def _medians_ms(rounds: int, *works: Callable[[], object]) -> list[float]:
    seconds: list[list[float]] = [[] for _ in works]
    for _ in range(rounds):
        for work, taken in zip(works, seconds, strict=True):
            start = time.perf_counter()
            work()
            taken.append(time.perf_counter() - start)
    return [1000 * median(taken) for taken in seconds]


def _run(*command: str | Path) -> None:
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def _append_process(folder: Path) -> None:
    fields = ledgers.decision(next(_FRESH))
    fields |= fields.pop("variants")
    _run(
        LEDGER, "-C", folder, "append", "--json", *(f"--{n.replace('_', '-')}={v}" for n, v in fields.items())
    )


def warm(shop: Workshop) -> Iterator[Result]:
    plain = shop.ledger(USUAL, bare=False)
    with Ledger.open(plain) as book:
        book.hooks.uninstall()
    content = json.dumps(ledgers.decision(0), indent=2).encode()

    def commit() -> None:
        number = next(_FRESH)
        baselines.durable_git_commit(plain, f"events/00/00/30/{number}.json", content + b"%d" % number)

    with Ledger.open(shop.ledger(USUAL, bare=False)) as book:
        ours, theirs = _medians_ms(200, lambda: book.submit(ledgers.decision(next(_FRESH))), commit)
    yield Result("Warm append at 3,000 / durable git add and commit", ours, theirs, "ms", 0.5)


def bare(shop: Workshop) -> Iterator[Result]:
    with Ledger.open(shop.ledger(USUAL, bare=True)) as book:
        store = baselines.EventSourcing(shop.scratch(), ledgers.payloads(USUAL))
        appends = (
            lambda write=write: write(ledgers.decision(next(_FRESH))) for write in (book.submit, store.save)
        )
        ours, theirs = _medians_ms(500, *appends)
    yield Result("Warm append at 3,000, bare / eventsourcing's save", ours, theirs, "ms", 10)


def process(shop: Workshop) -> Iterator[Result]:
    append = partial(_append_process, shop.ledger(USUAL, bare=False))
    ours, theirs = _medians_ms(40, append, partial(_run, *baselines.BARE_START))
    yield Result("`ledger append` at 3,000 / Python with pygit2, click and a model", ours, theirs, "ms", 1.4)


def _growth(shop: Workshop, events: int, target: float, *, bare: bool) -> Iterator[Result]:
    def commands(size: int) -> dict[str, Callable[[], None]]:
        folder, still_open = shop.ledger(size, bare=bare), count(ledgers.decision_count(size) - ledgers.OPEN)
        verdict = ("--outcome=happened", "--variant=advocate", "--json")
        return {
            "due": lambda: _run(LEDGER, "-C", folder, "due", "--on=2100-01-01", "--json"),
            "append": partial(_append_process, folder),
            "calibrate": lambda: _run(
                LEDGER, "-C", folder, "calibrate", ledgers.decision_id(next(still_open)), *verdict
            ),
        }

    large, small = commands(events), commands(100)
    for name in large:
        ours, theirs = _medians_ms(21, large[name], small[name])
        yield Result(f"`ledger {name}` at {events:,}{', bare' * bare} / at 100", ours, theirs, "ms", target)


def large(shop: Workshop) -> Iterator[Result]:
    return _growth(shop, LARGE, 1.5, bare=False)


def huge(shop: Workshop) -> Iterator[Result]:
    return _growth(shop, 300_000, 2, bare=True)


def forecasts(shop: Workshop) -> Iterator[Result]:
    def commands(size: int) -> dict[str, Callable[[], None]]:
        run = partial(_run, LEDGER, "-C", shop.ledger(size, bare=False, subject="questions"))
        asked, answered = count(), count()
        return {
            "forecast": lambda: run("forecast", f"Is {next(asked)} new?", "70%", "--actor=agent-1", "--json"),
            "resolve": lambda: run("resolve", f"Is {next(answered)} new?", "yes", "--json"),
        }

    large, small = commands(LARGE), commands(100)
    for name in large:
        ours, theirs = _medians_ms(21, large[name], small[name])
        yield Result(f"`ledger {name}` at {LARGE:,} / at 100", ours, theirs, "ms", 1.5)


def replay(shop: Workshop) -> Iterator[Result]:
    folder = shop.ledger(LARGE, bare=True)
    store = baselines.EventSourcing(shop.scratch(), ledgers.payloads(LARGE))

    def cold() -> int:
        shutil.rmtree(folder / "ledger" / "cache")
        with Ledger.open(folder) as book:
            return sum(row.total for row in book.decisions.scoreboard().agents)

    if cold() != store.replay():
        raise SystemExit("the two replays count different outcomes")
    ours, theirs = _medians_ms(5, cold, store.replay)
    yield Result("Replay of 30,000 with no cache / eventsourcing's", ours, theirs, "ms", 2)


def _events_a_second(folder: Path, writers: int, events: int = 800) -> float:
    command = [sys.executable, "-m", "benchmarks.writer", str(folder), str(events // writers)]
    running = [
        subprocess.Popen([*command, str(n)], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        for n in range(writers)
    ]

    def hear_from_all() -> float:
        if not all(writer.stdout and writer.stdout.readline() for writer in running):
            raise SystemExit("a writer failed")
        return time.perf_counter()

    start = hear_from_all()
    for writer in running:
        os.write(writer.stdin.fileno() if writer.stdin else -1, b"go\n")
    end = hear_from_all()
    for writer in running:
        writer.communicate()
    return events / (end - start)


def writers(shop: Workshop) -> Iterator[Result]:
    many, one = (_events_a_second(shop.ledger(USUAL, bare=False), number) for number in (16, 1))
    yield Result("16 writers / one writer", many, one, "events/s", 0.7, at_least=True)


def league(shop: Workshop) -> Iterator[Result]:
    def importer(rows: int) -> Callable[[], None]:
        generated = generated_league(rows, rows // 10)

        def load() -> None:
            with ledgers.empty(shop.scratch(), bare=False) as book:
                book.matches.import_identities(generated.identities)
                book.matches.import_recordings(generated.recordings)
                book.matches.import_sheet(generated.sheet, "club")
                book.matches.ratings()

        return load

    ours, theirs = _medians_ms(3, importer(50_000), importer(5_000))
    yield Result("Import and rate 50,000 rows with 5,000 recordings / a tenth", ours, theirs, "ms", 12)


def _league_commands(shop: Workshop, count: int, model: str, *, typed: bool) -> dict[str, Callable[[], None]]:
    folder = shop.scratch()
    ledgers.commit_each(folder, sports.OFFICE.typed(count) if typed else (), bare=False)
    with Ledger.open(folder) as book:
        if not typed:
            sports.OFFICE.load(book, count)
        memo = {"title": model, "rationale": "Generated.", "signed_off_by": ["operator"]}
        book.memos.ratify({**memo, "parameters": {"ladder": {"model": model}}})
    sides = ["Generated 1", "Generated 2"]
    arguments = {"game": [*sides, "--score=2-1"], "predict": sides, "ratings": [], "status": []}
    return {name: partial(_run, LEDGER, "-C", folder, name, *rest) for name, rest in arguments.items()}


def games(shop: Workshop) -> Iterator[Result]:
    for model, typed in product(("elo", "skill"), (True, False)):
        large, small = (_league_commands(shop, count, model, typed=typed) for count in (20_000, 200))
        times = {name: _medians_ms(11, large[name], small[name]) for name in large}
        for name, (ours, theirs) in times.items():
            work = f"`ledger {name}`, {model}, 20,000 {'typed games' if typed else 'rows'} / 200"
            yield Result(work, ours, theirs, "ms", 2)


def size(shop: Workshop) -> Iterator[Result]:
    folder = ledgers.written(shop.scratch(), LARGE)
    # A repack may still be running, and would be counted twice.
    _run("flock", folder / "ledger" / "repacking", "true")
    used = sum(path.stat().st_blocks * 512 for path in folder.rglob("*"))
    yield Result("`.git` after 30,000 writes, cache included", used / LARGE / 1000, None, "KB an event", 2)


def memory(shop: Workshop) -> Iterator[Result]:
    # A child starts with its parent's peak, so a small process stands between.
    report = (
        "import resource, subprocess, sys\n"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)\n"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [LEDGER, "-C", str(shop.ledger(100_000, bare=True)), "rebuild", "--out", str(shop.scratch())]
    kibibytes = int(subprocess.check_output([sys.executable, "-c", report, *command]))
    yield Result("Peak memory of a rebuild at 100,000", kibibytes * 1024 / 1e6, None, "MB", 500)


ALL: Sequence[Callable[[Workshop], Iterator[Result]]] = (
    warm,
    bare,
    process,
    large,
    huge,
    forecasts,
    replay,
    writers,
    league,
    games,
    size,
    memory,
)
