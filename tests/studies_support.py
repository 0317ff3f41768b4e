"""Plans and steps for the tests of studies."""

SIGNAL = {
    "name": "signal",
    "statistic": "pearson",
    "x": "score",
    "y": "next_iso",
    "at_least": 0.3,
    "judgment_from": 0.2,
}
STABLE = {
    "name": "stable",
    "statistic": "stabilization",
    "x": "score",
    "subject": "hitter",
    "level": 0.707,
    "at_most": 200,
    "primary": False,
}
AUDIT = {
    "finding": "Takes earned nothing",
    "change": "Use rates",
    "left_alone": "The rest",
    "code_commit": "4f2a9c1",
}
REASONS = {"rationale": "Close enough to be useful", "positioning": "A description, not a forecast"}


def plan(*gates, **changes):
    return {"id": "eye", "question": "Does it predict power?", "gates": list(gates or [SIGNAL]), **changes}


def rows(**columns):
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def section(summary, title):
    return summary.split(f"\n## {title}\n")[1].split("\n## ")[0]
