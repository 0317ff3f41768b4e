"""How likely it is that the top of the table is really ahead."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean
from typing import Any

from ledger_events.analyses import Claim
from ledger_events.analysis_parameters import MetaParameters
from ledger_projections.analyses.brief import Brief
from ledger_projections.analyses.meta.heroes import HeroStat


def _true_rate(top: Sequence[HeroStat], rules: MetaParameters) -> NormalDist:
    """What to believe of these heroes' mean win rate, each record being pulled towards even."""
    sizes = [stat.games + rules.prior_games for stat in top]
    rates = [
        0.5 + ((stat.win_rate or 0) - 0.5) * stat.games / size for stat, size in zip(top, sizes, strict=True)
    ]
    variance = sum(rate * (1 - rate) / size for rate, size in zip(rates, sizes, strict=True))
    return NormalDist(fmean(rates), sqrt(variance) / len(top))


def scenarios(brief: Brief, top: Sequence[HeroStat]) -> list[tuple[Claim, dict[str, Any]]]:
    say, rules = brief.say, brief.holdings.parameters
    belief, clear = _true_rate(top, rules), say.percent(rules.clear_edge_rate)
    none, small = belief.cdf(0.5), belief.cdf(rules.clear_edge_rate)
    names = say.listed(stat.label for stat in top)
    cases = {
        "best": (
            1 - small,
            f"{names} really win over {clear} on average",
            f"{names} thực sự thắng trung bình trên {clear}",
        ),
        "base": (
            small - none,
            f"they have a small edge, of 50% to {clear}",
            f"họ có lợi thế nhỏ, từ 50% đến {clear}",
        ),
        "worst": (
            none,
            "they have no edge, and the table is luck",
            "họ không có lợi thế, bảng số chỉ là may rủi",
        ),
    }
    found = []
    for name, (chance, english, vietnamese) in cases.items():
        odds = "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else say.percent(chance)
        claim = brief.claim(f"A chance of {odds}: {english}.", f"Khả năng {odds}: {vietnamese}.", "heroes")
        found.append((claim, {"name": name, "confidence": round(chance, 3)}))
    return found
