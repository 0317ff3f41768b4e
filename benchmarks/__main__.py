"""Runs the measures, and prints them as a markdown table."""

import shutil
from itertools import chain
from pathlib import Path

import click

from benchmarks import rating_models
from benchmarks.measures import ALL, Result, Workshop

_MEASURES = {measure.__name__: measure for measure in ALL}
_MODELS = "models"


def _row(result: Result) -> str:
    sides = " / ".join(
        f"{side:,.{2 if side < 20 else 0}f}" for side in (result.ours, result.baseline) if side
    )
    ratio, unit = (f"{result.figure:.2f}×", "×") if result.baseline else ("", f" {result.unit}")
    target = f"{'≥' if result.at_least else '≤'} {result.target:g}{unit}"
    return (
        f"| {result.work} | {sides} {result.unit} | {ratio} | {target} | {'yes' if result.holds else 'NO'} |"
    )


@click.command()
@click.argument("names", nargs=-1, type=click.Choice([*_MEASURES, _MODELS]))
@click.option("--folder", type=click.Path(path_type=Path), default="build/bench", help="Keeps built ledgers.")
def main(names: tuple[str, ...], folder: Path) -> None:
    """Measure the targets named, or all of them."""
    print("| Work / compared with | Measured | Ratio | Target | Holds |\n|---|---|---|---|---|")
    scratch = folder.resolve() / "scratch"
    shop = Workshop(scratch.parent)
    for name in sorted(names or [*_MEASURES, _MODELS], key=_MODELS.__eq__):
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(parents=True, exist_ok=True)
        lines = (
            chain([""], rating_models.table(scratch)) if name == _MODELS else map(_row, _MEASURES[name](shop))
        )
        for line in lines:
            print(line, flush=True)


if __name__ == "__main__":
    main()
