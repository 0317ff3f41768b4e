"""Runs the measures, and prints them as a markdown table."""

import sys
import time
import traceback
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import click

from benchmarks import rating_models
from benchmarks.measures import DEFAULT, ONLY_WHEN_NAMED
from benchmarks.results import HEADER
from benchmarks.workshop import Workshop

_MEASURES = DEFAULT | ONLY_WHEN_NAMED
_MODELS = "models"


def _lines(name: str, shop: Workshop) -> Iterable[str]:
    if name == _MODELS:
        return chain([""], rating_models.table(shop.scratch()))
    return (result.row() for result in _MEASURES[name](shop))


def _succeeds(name: str, shop: Workshop) -> bool:
    start = time.monotonic()
    try:
        for line in _lines(name, shop):
            print(line, flush=True)
    except Exception:
        print(f"{name} failed:\n{traceback.format_exc()}", file=sys.stderr)
        # It may have left one of them half way through something.
        shop.clear_shared()
        return False
    finally:
        shop.clear_scratch()
    print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    return True


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([*_MEASURES, _MODELS]))
@click.option("--folder", type=click.Path(path_type=Path), default="build/bench", help="Keeps built ledgers.")
@click.option(
    "--payloads",
    type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path),
    help="JSON Lines to submit as one commit, in place of generated ones.",
)
def main(names: tuple[str, ...], folder: Path, payloads: Path | None) -> None:
    """Run the measures named, or all but `clones` and `million`. Exit 1 if one of them could not finish."""
    print(HEADER, flush=True)
    shop = Workshop(folder.resolve(), payloads)
    shop.clear_scratch()
    shop.clear_shared()
    wanted = names or [*DEFAULT, _MODELS]
    failed = [name for name in [*_MEASURES, _MODELS] if name in wanted and not _succeeds(name, shop)]
    shop.clear_shared()
    if failed:
        raise SystemExit(f"These measures failed: {' '.join(failed)}")


if __name__ == "__main__":
    main()
