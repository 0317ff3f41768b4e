"""How often `meta` and `fairness` name what is not there, and find what is, on generated data.

Run it with `python -m benchmarks.analysis_errors`, and add `meta` or `fairness` for one of them.
"""

import sys
from collections.abc import Mapping
from importlib import import_module

# The generators are shared with the tests, which run them at a smaller size and are not typed.
meta, fairness = (import_module(f"tests.simulation.{name}") for name in ("meta", "fairness"))
RUNS, SEED = 1000, 1
SPREADS = (0, 0.01, 0.02, 0.04)


def _show(title: str, shares: Mapping[str, float]) -> None:
    print(f"{title}: {', '.join(f'{name} {share:.1%}' for name, share in shares.items())}", flush=True)


def _meta() -> None:
    for size in (meta.PATCH, meta.SEASON, meta.LADDER, meta.FEW):
        _show(f"noise, {size}", meta.false_findings(size, RUNS // 2, SEED))
    _show("60% in 900 games", meta.planted(meta.SEASON, RUNS // 4, SEED))
    for size in (meta.PATCH, meta.SEASON):
        cases, held = meta.scenarios(size, SPREADS, RUNS // 2, SEED)
        _show(f"scenarios, {size}", {"ranges held": held})
        for count, stated, happened in meta.by_stated_chance(cases):
            _show(f"  {count} cases", {"stated": stated, "came true": happened})


def _fairness() -> None:
    for league in (fairness.OFFICE, fairness.CLUB, fairness.PROFESSIONAL):
        runs = min(RUNS, RUNS * 1600 // league.games)
        for name, changes in fairness.FAIR.items():
            title = f"{name}, {runs} leagues of {league.games} games"
            _show(title, fairness.raised(league, runs, SEED, **changes))
    for name, league in fairness.PLANTED.items():
        _show(f"{name} planted", fairness.raised(league, RUNS // 4, SEED))
    for league in (fairness.OFFICE, fairness.CLUB):
        stated, later = fairness.deciding_games(league, RUNS // 2, SEED)
        _show(f"a side's edge after {league.games} games", {"stated": stated, "came true": later})


if __name__ == "__main__":
    for name in sys.argv[1:] or ("meta", "fairness"):
        {"meta": _meta, "fairness": _fairness}[name]()
