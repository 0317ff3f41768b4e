"""How likely it is that the top of the table is really ahead."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean
from typing import Any

from ledger_events.analyses import Claim
from ledger_events.analysis_parameters import MetaParameters
from ledger_projections.analyses.brief import Brief
from ledger_projections.analyses.language import Voice
from ledger_projections.analyses.meta.heroes import HeroStat
from ledger_projections.analyses.rates import normal_cdf
from ledger_projections.arithmetic import plain_sum


def expected_rate(stat: HeroStat, rules: MetaParameters) -> float:
    """The record, pulled towards even."""
    return 0.5 + ((stat.win_rate or 0) - 0.5) * stat.games / (stat.games + rules.prior_games)


def _true_rate(top: Sequence[HeroStat], rules: MetaParameters) -> NormalDist:
    """What to believe of these heroes' mean win rate."""
    sizes = [stat.games + rules.prior_games for stat in top]
    rates = [expected_rate(stat, rules) for stat in top]
    variance = plain_sum(rate * (1 - rate) / size for rate, size in zip(rates, sizes, strict=True))
    return NormalDist(fmean(rates), sqrt(variance) / len(top))


def scenarios(brief: Brief, top: Sequence[HeroStat]) -> list[tuple[Claim, dict[str, Any]]]:
    say, rules = brief.say, brief.from_ledger.parameters
    belief, clear = _true_rate(top, rules), say.percent(rules.clear_edge_rate)
    none, small = (normal_cdf(rate, belief.mean, belief.stdev) for rate in (0.5, rules.clear_edge_rate))
    names = say.listed(stat.label for stat in top)
    best, base, worst = (_odds(chance, say) for chance in (1 - small, small - none, none))
    cases = {
        "best": (
            1 - small,
            f"Best case ({best} likely): the true win rate of {names} averages over {clear}.",
            f"Tốt nhất (khả năng {best}): tỉ lệ thắng thật của {names} trung bình trên {clear}.",
        ),
        "base": (
            small - none,
            f"Middle case ({base}): it is a small edge, of 50% to {clear}.",
            f"Trung bình ({base}): lợi thế nhỏ, từ 50% đến {clear}.",
        ),
        "worst": (
            none,
            f"Worst case ({worst}): there is no edge, and the record is luck.",
            f"Xấu nhất ({worst}): không có lợi thế, thành tích chỉ là may rủi.",
        ),
    }
    return [
        (brief.claim(english, vietnamese, "heroes"), {"name": name, "confidence": round(chance, 3)})
        for name, (chance, english, vietnamese) in cases.items()
    ]


def _odds(chance: float, say: Voice) -> str:
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else say.percent(chance)
