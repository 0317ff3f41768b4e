"""What the `meta` analysis recommends, in each audience's terms, and what could go wrong with it."""

from collections.abc import Iterator, Sequence

from ledger_events.analyses import Claim
from ledger_projections.analyses.brief import Brief
from ledger_projections.analyses.language import Voice, name_key
from ledger_projections.analyses.meta.core import is_suspicious
from ledger_projections.analyses.meta.findings import BANS, CONTESTED, TOP, Findings
from ledger_projections.analyses.meta.heroes import HeroStat
from ledger_projections.analyses.meta.scenarios import expected_rate

_DRAFTING = {
    "picks": ("Give draft priority to", "Hãy ưu tiên chọn"),
    "bans": ("Have a ban or an answer ready for", "Hãy chuẩn bị lượt cấm hoặc cách đối phó cho"),
    "answers": ("If the other side takes them, try", "Nếu đối thủ lấy trước, hãy thử"),
    "weak": ("Pick only with a specific reason:", "Chỉ chọn khi có lý do riêng:"),
}
_OPENINGS = {
    "player": {
        "picks": ("Put your practice into", "Hãy dồn thời gian luyện"),
        "bans": ("Learn to play against", "Hãy tập đối đầu với"),
    },
    "learner": {
        "picks": ("Start by learning", "Hãy bắt đầu học với"),
        "bans": ("Find out why teams fight over", "Hãy tìm hiểu vì sao các đội tranh chấp"),
        "weak": ("Leave for later:", "Hãy để học sau:"),
    },
    "broadcaster": {
        "picks": ("The picks to talk about are", "Các lựa chọn đáng bình luận là"),
        "bans": ("Expect the draft to turn on", "Lượt cấm chọn sẽ xoay quanh"),
        "answers": ("Watch for the replies:", "Hãy để ý các lựa chọn đáp trả:"),
        "weak": ("Popular but losing:", "Hay được chọn nhưng thua nhiều:"),
    },
}


def records(stats: Sequence[HeroStat], say: Voice) -> str:
    words = say("{} (won {} of {} games)", "{} (thắng {} trong {} trận)")
    return say.listed((words.format(s.label, say.percent(s.win_rate), s.games) for s in stats), TOP)


def recommendations(brief: Brief, found: Findings) -> Iterator[Claim]:
    say = brief.say
    feared = say.listed(stat.label for stat in found.contested[:BANS])
    shares = say.listed(say.percent(stat.presence) for stat in found.contested[:BANS])
    often = say(f"picked or banned in {shares} of games", f"được chọn hoặc cấm trong {shares} số trận")
    lines = {
        "picks": (say.listed(stat.label for stat in found.picks), "heroes"),
        "answers": (say.listed(_answers(found, say)), "matchups"),
        "bans": (feared and f"{feared}, {often}", "heroes"),
        "weak": (records(found.in_tier("C")[::-1], say), "heroes"),
    }
    openings = _DRAFTING | _OPENINGS.get(brief.audience, {})
    for kind, (names, source) in lines.items():
        if names:
            yield Claim(text=f"{say(*openings[kind])} {names}.", sources=brief.cite(source))
    yield from _by_role(brief, found)


def _answers(found: Findings, say: Voice) -> Iterator[str]:
    for stat in found.picks:
        for counter in found.counters_of(stat)[:1]:
            doubt = "" if counter.beyond_chance else say(", unproven", ", chưa chắc chắn")
            yield f"{counter.counter} {say('into', 'khi gặp')} {stat.label} ({counter.record}{doubt})"


def _by_role(brief: Brief, found: Findings) -> Iterator[Claim]:
    winning = [stat for stat in found.rated if (stat.win_rate or 0) > 0.5]
    leaders = {name_key(stat.main_role): stat for stat in winning[::-1] if stat.main_role}
    if len(leaders) > 1:
        best = brief.say.listed(
            f"{s.name} ({s.main_role}, {brief.say.percent(s.win_rate)})" for _, s in sorted(leaders.items())
        )
        yield brief.claim(
            f"By role, the surest winning records are {best}.",
            f"Theo vị trí, thành tích thắng đáng tin nhất là {best}.",
            *("heroes",) if any(stat.role for stat in found.rated) else ("heroes", "matchups"),
        )


def best_build(brief: Brief, found: Findings) -> Iterator[Claim]:
    for build in found.build_rankings[:1]:
        yield brief.claim(
            f"The best build on paper is {build.label}.",
            f"Trên lý thuyết, lối lên đồ tốt nhất là {build.label}.",
            "builds",
        )


def risks(brief: Brief, found: Findings) -> Iterator[tuple[Claim, str]]:
    say, rules = brief.say, brief.from_ledger.parameters
    unproven = (
        f"{say.percent(expected_rate(s, rules))} {say('for', 'với')} {s.label}"
        for s in found.picks
        if s.ci.lower <= 0.5
    )
    if names := say.listed(unproven):
        risk = (
            f"The top of a table is partly luck: expect a win rate of about {names}. A losing record is "
            "plausible too.",
            f"Đầu bảng luôn có phần may mắn. Chỉ nên kỳ vọng thắng khoảng {names}; vẫn có thể thua quá nửa.",
        )
        remedy = say("Test in practice games first.", "Hãy thử trong đấu tập trước.")
        yield brief.claim(*risk, "heroes"), remedy
    if names := records([stat for stat in found.contested[:CONTESTED] if stat.tier == "?"], say):
        risk = (
            f"Teams fight over {names}, with too few games played to rate.",
            f"Các đội tranh chấp {names}, nhưng số trận còn quá ít để xếp bậc.",
        )
        yield brief.claim(*risk, "heroes"), say("Do not read a ? as weak.", "Đừng hiểu dấu ? là yếu.")
    swings = (
        f"{d.name} ({say.shift(d.win_rate_before, d.win_rate)})"
        for d in found.patch_deltas
        if is_suspicious(d, rules)
    )
    if names := say.listed(swings):
        risk = (
            f"The win rate swung for {names}, though among so many heroes that can be luck.",
            f"Tỉ lệ thắng của {names} biến động, dù giữa nhiều tướng thì đó có thể là ngẫu nhiên.",
        )
        remedy = say("Check the patch notes for a cause.", "Hãy xem ghi chú cập nhật để tìm nguyên nhân.")
        yield brief.claim(*risk, "heroes", "before"), remedy
