"""The verdict of the `meta` analysis, what it rests on, and its limits."""

import re
from collections.abc import Iterator

from ledger_events import unicode14
from ledger_events.analyses import INCONCLUSIVE, Claim
from ledger_projections.analyses import steps
from ledger_projections.analyses.brief import Brief
from ledger_projections.analyses.draft import Contribution
from ledger_projections.analyses.language import Voice
from ledger_projections.analyses.meta import plan
from ledger_projections.analyses.meta.findings import CONTESTED, TOP, Findings
from ledger_projections.analyses.meta.heroes import PatchDelta
from ledger_projections.analyses.meta.scenarios import scenarios
from ledger_projections.analyses.meta.wording import CONDITIONAL, STRONG

_PATCH_IN_QUERY = re.compile(r"\b(?:patch|version|on|b[aả]n) (\d+\.\d+[a-z]?)\b(?!%|\.\d)", re.IGNORECASE)
_TIER_WORDS = {
    "S": ("is in tier S, clearly winning", "ở bậc S, thắng rõ rệt"),
    "A": ("is in tier A, promising", "ở bậc A, có triển vọng"),
    "B": ("is in tier B, not to be told from even", "ở bậc B, chưa khác mức cân bằng"),
    "C": ("is in tier C, clearly losing", "ở bậc C, thua rõ rệt"),
    "?": ("has too few games to rate", "chưa đủ số trận để xếp bậc"),
}


def advice(brief: Brief) -> Contribution:
    found = Findings.model_validate(brief.figures())
    verdict, chain = _verdict(brief, found)
    usable = verdict != steps.INSUFFICIENT_DATA
    to_do = plan.recommendations(brief, found) if usable else [_get_data(brief)]
    return steps.advice(
        brief,
        verdict,
        chain=[*_asked_about(brief, found), *chain],
        recommendations=[*to_do, *plan.best_build(brief, found)],
        risks=list(plan.risks(brief, found)) if usable else [],
        scenarios=scenarios(brief, found.picks or found.rated[:TOP]) if usable else [],
        limitations=[*_patch_doubts(brief, found), *_limits(brief, found)],
    )


def _asked_about(brief: Brief, found: Findings) -> Iterator[Claim]:
    """A question about one hero gets its answer first."""
    say = brief.say
    for stat in found.named_in(brief.query):
        subject = plan.records([stat], say) if stat.games else stat.label
        yield Claim(text=f"{subject} {say(*_TIER_WORDS[stat.tier])}.", sources=brief.cite("heroes"))


def _shifts(found: Findings) -> list[PatchDelta]:
    """Real changes among the heroes that a draft turns on, or did on the patch before."""
    before = sorted(
        (d for d in found.patch_deltas if d.presence_before), key=lambda d: -(d.presence_before or 0)
    )
    watched = {stat.label for stat in (*found.rated[:TOP], *found.contested[:CONTESTED])}
    watched.update(delta.name for delta in before[:CONTESTED])
    return [
        delta
        for delta in found.patch_deltas
        if (delta.name in watched and (delta.direction != "neutral" or delta.presence_shifted))
        or (delta.direction == "nerf" and (delta.win_rate_before or 0) > 0.5)
    ]


def _shift_in_words(delta: PatchDelta, say: Voice) -> str:
    if delta.direction != "neutral":
        what = say("win rate", "tỉ lệ thắng")
        return f"{delta.name} ({what} {say.shift(delta.win_rate_before, delta.win_rate)})"
    what = say("picked or banned", "được chọn hoặc cấm")
    return f"{delta.name} ({what} {say.shift(delta.presence_before, delta.presence)})"


def _verdict(brief: Brief, found: Findings) -> tuple[str, list[Claim]]:
    say, rules = brief.say, brief.from_ledger.parameters
    if (count := len(found.rated)) < rules.min_rated_heroes:
        reason = brief.claim(
            f"A plan needs {rules.min_rated_heroes} heroes with {rules.min_games} games each, and the data "
            f"has {count}.",
            f"Cần {rules.min_rated_heroes} tướng có từ {rules.min_games} trận, nhưng dữ liệu chỉ có {count}.",
            *(["heroes"] if found.hero_stats else []),
        )
        return steps.INSUFFICIENT_DATA, [reason]
    proven, promising = (plan.records(found.in_tier(tier), say) for tier in "SA")
    if proven:
        strength = f"Clearly winning: {proven}.", f"Thắng rõ rệt: {proven}."
    elif promising:
        strength = (
            f"The strongest records are {promising}, but none is clearly ahead yet.",
            f"Thành tích tốt nhất là {promising}, nhưng chưa tướng nào vượt trội rõ rệt.",
        )
    else:
        strength = (
            f"None of the {count} heroes with enough games stands out from an even record.",
            f"Không tướng nào trong {count} tướng đủ số trận nổi lên khỏi mức cân bằng.",
        )
    stable, stability = _stability(brief, found)
    verdict = STRONG if proven and stable else CONDITIONAL if proven or promising else INCONCLUSIVE
    return verdict, [brief.claim(*strength, "heroes"), stability]


def _stability(brief: Brief, found: Findings) -> tuple[bool, Claim]:
    if moved := brief.say.listed(_shift_in_words(delta, brief.say) for delta in _shifts(found)):
        words = (
            f"The meta has moved by more than chance: {moved}.",
            f"Meta đã đổi vượt mức ngẫu nhiên: {moved}.",
        )
        return False, brief.claim(*words, "heroes", "before")
    if "before" not in brief.inputs:
        return False, brief.claim(
            "Without an earlier patch, there is no telling whether the meta is shifting.",
            "Không có số liệu bản trước nên chưa biết meta có đang thay đổi hay không.",
        )
    if all(delta.p_value is None for delta in found.patch_deltas):
        return False, brief.claim(
            "There is too little from an earlier patch to rule out that the meta is shifting.",
            "Chưa đủ số liệu của bản trước để loại trừ khả năng meta đang thay đổi.",
            *("heroes", "before"),
        )
    compared = {delta.name for delta in found.patch_deltas}
    if new := brief.say.listed(stat.label for stat in found.picks if stat.label not in compared):
        words = (
            f"The earlier patch has no record of {new}, so the meta may be shifting.",
            f"Bản trước không có số liệu của {new}, nên meta có thể đang thay đổi.",
        )
        return False, brief.claim(*words, "heroes", "before")
    return True, brief.claim(
        "None of the leading heroes has moved by more than chance since the earlier patch.",
        "Không tướng hàng đầu nào thay đổi vượt mức ngẫu nhiên so với bản trước.",
        *("heroes", "before"),
    )


def _get_data(brief: Brief) -> Claim:
    return brief.claim(
        "Change nothing on this report. Collect more games, or pool leagues on the same patch, and run it "
        "again.",
        "Đừng thay đổi gì dựa trên báo cáo này. Hãy thu thập thêm trận, hoặc gộp các giải cùng bản, rồi "
        "chạy lại.",
    )


def _patch_doubts(brief: Brief, found: Findings) -> Iterator[str]:
    say, patch, before = brief.say, found.patch, found.before_patch
    asked = _PATCH_IN_QUERY.findall(unicode14.masked(brief.query))
    if patch and asked and patch not in asked:
        yield say(
            f"The question names {say.listed(asked)}, but the data is of patch {patch}.",
            f"Câu hỏi nhắc đến {say.listed(asked)}, nhưng số liệu là của bản {patch}.",
        )
    labels = (unicode14.masked(text or "") for text in (patch, before))
    now, then = ([int(part) for part in re.findall(r"\d+", label)] for label in labels)
    if now and then > now:
        yield say(
            f"Patch {before} looks later than {patch}. If it is, every change is shown the wrong way round.",
            f"Bản {before} có vẻ mới hơn {patch}. Nếu đúng vậy, mọi thay đổi đang bị hiển thị ngược chiều.",
        )


def _limits(brief: Brief, found: Findings) -> Iterator[str]:
    say = brief.say
    if thin := len(found.in_tier("?")):
        total, least = len(found.hero_stats), brief.from_ledger.parameters.min_games
        yield say(
            f"A tier takes {least} games, which leaves {thin} of the {total} heroes without one.",
            f"{thin} trong {total} tướng có dưới {least} trận, chưa đủ để xếp bậc.",
        )
    if found.hero_stats and all(stat.presence is None for stat in found.hero_stats):
        yield say(
            "There are no pick or ban rates: they need a total_games or pick_rate column.",
            "Không có tỉ lệ chọn và cấm: cần cột total_games hoặc pick_rate.",
        )
    if any(build.synergy is None for build in found.build_rankings):
        yield say(
            "Not every build has a synergy rating, so the composite leaves synergy out.",
            "Có lối lên đồ thiếu điểm cộng hưởng, nên điểm tổng không tính cộng hưởng.",
        )
    yield say(
        "A win rate also reflects who picks the hero, and into what. It does not show that the hero caused "
        "the wins.",
        "Tỉ lệ thắng còn phản ánh ai chọn tướng và chọn trong tình huống nào, không chứng minh tướng tạo "
        "ra chiến thắng.",
    )
