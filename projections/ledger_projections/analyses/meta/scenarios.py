"""The outlook in words: each case with its chance, and the tiers and builds that would move."""

from collections.abc import Iterator
from typing import Any

from ledger_events.analyses import Claim
from ledger_projections.analyses.brief import Brief
from ledger_projections.analyses.language import Voice
from ledger_projections.analyses.meta.findings import Findings
from ledger_projections.analyses.meta.outlook import Case


def scenarios(brief: Brief, found: Findings) -> Iterator[tuple[Claim, dict[str, Any]]]:
    say = brief.say
    for case in found.outlook:
        tier_moves = [
            {"hero": stat.label, "from": stat.tier, "to": case.tiers[stat.label]}
            for stat in found.leaders
            if case.tiers.get(stat.label, stat.tier) != stat.tier
        ]
        build_moves = _build_moves(found, case)
        sentences = _opening(case, say), _tiers(tier_moves, say), _builds(found, build_moves, say)
        claim = Claim(text=" ".join(filter(None, sentences)), sources=brief.cite("heroes"))
        figures = {
            "name": case.name,
            "confidence": round(case.chance, 3),
            "heroes": list(case.tiers),
            "lower": case.lower,
            "upper": case.upper,
            "tier_moves": tier_moves,
            "build_moves": build_moves,
        }
        yield claim, figures


def _opening(case: Case, say: Voice) -> str:
    names, odds = say.listed(case.tiers), say.chance(case.chance)
    lower, upper = say.percent(case.lower), say.percent(case.upper)
    wins = say(f"{names} truly wins", f"tỉ lệ thắng thật của {names}")
    if len(case.tiers) > 1:
        wins = say(f"{names} truly win, on average,", f"tỉ lệ thắng thật trung bình của {names}")
    return {
        "best": say(
            f"Best case ({odds} likely): {wins} {lower} or more.",
            f"Tốt nhất (khả năng {odds}): {wins} từ {lower} trở lên.",
        ),
        "base": say(
            f"Middle case ({odds} likely): {wins} {lower} to {upper}.",
            f"Trung bình (khả năng {odds}): {wins} từ {lower} đến {upper}.",
        ),
        "worst": say(
            f"Worst case ({odds} likely): {wins} under {upper}, which is no edge to draft for.",
            f"Xấu nhất (khả năng {odds}): {wins} dưới {upper}, không đáng để ưu tiên.",
        ),
    }[case.name]


def _tiers(moves: list[dict[str, str]], say: Voice) -> str:
    if not moves:
        return say("No tier would move.", "Không tướng nào đổi bậc.")
    groups: dict[tuple[str, str], list[str]] = {}
    for move in moves:
        groups.setdefault((move["from"], move["to"]), []).append(move["hero"])
    words = say("{} would move from {} to {}", "{} sẽ từ bậc {} sang bậc {}")
    return "; ".join(words.format(say.listed(names), *tiers) for tiers, names in groups.items()) + "."


def _build_moves(found: Findings, case: Case) -> list[dict[str, str]]:
    """The build to practise follows the heroes that are worth picking."""
    picks = [stat for stat in found.leaders if case.tiers.get(stat.label) in ("S", "A")]
    now, then = found.build_for(found.picks), found.build_for(picks)
    return [{"from": now.label, "to": then.label}] if now and then and now != then else []


def _builds(found: Findings, moves: list[dict[str, str]], say: Voice) -> str | None:
    for move in moves:
        return say(
            f"The build to practise would change from {move['from']} to {move['to']}.",
            f"Lối lên đồ nên tập sẽ đổi từ {move['from']} sang {move['to']}.",
        )
    if build := found.build_for(found.picks):
        return say(
            f"The build to practise would stay {build.label}.", f"Vẫn nên tập lối lên đồ {build.label}."
        )
    return None
