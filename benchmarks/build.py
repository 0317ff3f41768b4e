"""Builds the kept ledgers ahead of a run. Run it with `python -m benchmarks.build`."""

from pathlib import Path

import click

from benchmarks.measures import KEPT, KEPT_FOR_MILLION
from benchmarks.timing import timed
from benchmarks.workshop import Workshop


@click.command()
@click.option("--folder", type=click.Path(path_type=Path), default="build/bench", help="Keeps built ledgers.")
@click.option("--fold", is_flag=True, help="Also make their caches, which last until the code changes.")
@click.option("--million", is_flag=True, help="Build only the ledger of that measure, which starts cold.")
def main(folder: Path, fold: bool, million: bool) -> None:
    """Build the ledgers of a default run that are still missing."""
    shop = Workshop(folder.resolve())
    for kind in [KEPT_FOR_MILLION] if million else KEPT:
        print(kind.name, end=": ", flush=True)
        ms, _ = timed(shop.folded if fold and not million else shop.original, kind)
        print(f"ready after {ms / 1000:.0f} s", flush=True)


if __name__ == "__main__":
    main()
