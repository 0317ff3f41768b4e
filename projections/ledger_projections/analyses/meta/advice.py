"""The verdict of the `meta` analysis, and what to do about it."""

from collections.abc import Iterator, Sequence

from ledger_events.analyses import INCONCLUSIVE, Claim
from ledger_projections.analyses import steps
from ledger_projections.analyses.brief import Brief
from ledger_projections.analyses.draft import Contribution
from ledger_projections.analyses.language import Voice
from ledger_projections.analyses.meta.core import is_suspicious
from ledger_projections.analyses.meta.findings import CONTESTED, TOP, Findings
from ledger_projections.analyses.meta.heroes import HeroStat, PatchDelta
from ledger_projections.analyses.meta.scenarios import scenarios

STRONG, CONDITIONAL = "Strong Meta Plan", "Conditional (meta shifting)"


def advice(brief: Brief) -> Contribution:
    found = Findings.model_validate(brief.figures())
    verdict, chain = _verdict(brief, found)
    usable = verdict != steps.INSUFFICIENT_DATA
    return steps.advice(
        brief,
        verdict,
        chain=chain,
        recommendations=[*(_plan(brief, found) if usable else [_get_data(brief)]), *_build(brief, found)],
        risks=list(_risks(brief, found)) if usable else [],
        scenarios=scenarios(brief, found.rated[:TOP]) if usable else [],
        limitations=list(_limits(brief, found)),
    )


def _records(stats: Sequence[HeroStat], say: Voice) -> str:
    words = say("of {} games", "qua {} trận")
    return say.listed((f"{s.label} ({say.percent(s.win_rate)} {words.format(s.games)})" for s in stats), TOP)


def _shifts(found: Findings) -> list[PatchDelta]:
    """Real changes among the heroes that a draft turns on, or did on the patch before."""
    watched = {stat.label for stat in (*found.rated[:TOP], *found.contested[:CONTESTED])}
    present = {stat.label: stat.presence or 0 for stat in found.hero_stats}
    before = sorted(found.patch_deltas, key=lambda d: (d.presence_change or 0) - present.get(d.name, 0))
    watched.update(delta.name for delta in before[:CONTESTED] if delta.presence_change is not None)
    return [
        delta
        for delta in found.patch_deltas
        if (delta.name in watched and (delta.direction != "neutral" or delta.presence_shifted))
        or (delta.direction == "nerf" and (delta.win_rate_before or 0) > 0.5)
    ]


def _shift_in_words(delta: PatchDelta, say: Voice) -> str:
    if delta.direction != "neutral":
        change = say.points(delta.win_rate_change)
        return say(f"{delta.name} (win rate {change} points)", f"{delta.name} (tỉ lệ thắng {change} điểm)")
    change = say.points(delta.presence_change)
    return say(f"{delta.name} (picks and bans {change} points)", f"{delta.name} (chọn và cấm {change} điểm)")


def _verdict(brief: Brief, found: Findings) -> tuple[str, list[Claim]]:
    say, rules = brief.say, brief.holdings.parameters
    if (count := len(found.rated)) < rules.min_rated_heroes:
        reason = brief.claim(
            f"A plan needs {rules.min_rated_heroes} heroes with {rules.min_games} games each, and the data "
            f"has {count}.",
            f"Cần {rules.min_rated_heroes} tướng có từ {rules.min_games} trận, nhưng dữ liệu chỉ có {count}.",
            *(["heroes"] if found.hero_stats else []),
        )
        return steps.INSUFFICIENT_DATA, [reason]
    proven, promising = _records(found.in_tier("S"), say), _records(found.in_tier("A"), say)
    if proven:
        strength = f"Proven to win more than half: {proven}.", f"Đã chứng minh thắng quá nửa: {proven}."
    elif promising:
        strength = (
            f"No hero is proven to be clearly ahead, so the plan may change. The best cases are {promising}.",
            "Chưa tướng nào được chứng minh là vượt trội nên kế hoạch có thể đổi. Sáng giá nhất là "
            f"{promising}.",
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
    if all(delta.p_value is None for delta in found.patch_deltas):
        return False, brief.claim(
            "There is too little from an earlier patch to rule out that the meta is shifting.",
            "Chưa đủ số liệu của bản trước để loại trừ khả năng meta đang thay đổi.",
        )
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


def _plan(brief: Brief, found: Findings) -> Iterator[Claim]:
    say, best = brief.say, found.in_tier("S", "A")[:TOP]
    if names := say.listed(stat.label for stat in best):
        verbs = {
            "player": ("Put your practice into", "Hãy dồn thời gian luyện"),
            "learner": ("Start by learning", "Hãy bắt đầu học với"),
            "broadcaster": ("The picks to talk about are", "Các lựa chọn đáng bình luận là"),
        }
        english, vietnamese = verbs.get(brief.audience, ("Give draft priority to", "Hãy ưu tiên chọn"))
        yield brief.claim(f"{english} {names}.", f"{vietnamese} {names}.", "heroes")
    if feared := say.listed(f"{s.label} ({say.percent(s.presence)})" for s in found.contested[:3]):
        yield brief.claim(
            f"Have an answer or a ban ready for the most picked or banned: {feared} of games.",
            f"Chuẩn bị sẵn cách đối phó hoặc lượt cấm cho các tướng được chọn hay cấm nhiều nhất: {feared} "
            "số trận.",
            "heroes",
        )
    answers = []
    for stat in best:
        for counter in found.counters_of(stat)[:1]:
            wins = round(counter.win_rate * counter.games)
            doubt = "" if counter.beyond_chance else say(", unproven", ", chưa chắc chắn")
            answers.append(
                f"{counter.counter} {say('into', 'khi gặp')} {stat.label} "
                f"({wins}–{counter.games - wins}{doubt})"
            )
    if tried := say.listed(answers):
        yield brief.claim(
            f"If the other side takes them, try {tried}.",
            f"Nếu đối thủ lấy trước, hãy thử {tried}.",
            "matchups",
        )
    if weak := _records(found.in_tier("C")[::-1], say):
        yield brief.claim(
            f"Avoid without a specific reason: {weak}.",
            f"Nên tránh nếu không có lý do riêng: {weak}.",
            "heroes",
        )


def _build(brief: Brief, found: Findings) -> Iterator[Claim]:
    for build in found.build_rankings[:1]:
        name = f"{build.name} ({build.hero})" if build.hero else build.name
        yield brief.claim(
            f"The best build on paper is {name}.", f"Trên lý thuyết, lối lên đồ tốt nhất là {name}.", "builds"
        )


def _risks(brief: Brief, found: Findings) -> Iterator[tuple[Claim, str]]:
    say, rules = brief.say, brief.holdings.parameters
    if names := say.listed(stat.label for stat in found.rated[:TOP] if stat.ci.lower <= 0.5):
        risk = (
            f"A losing record is still plausible for {names}.",
            f"Vẫn có khả năng {names} thua nhiều hơn thắng.",
        )
        remedy = say(
            "Test in practice games before you commit.", "Hãy thử trong đấu tập trước khi đặt cược vào đó."
        )
        yield brief.claim(*risk, "heroes"), remedy
    if names := _records([stat for stat in found.contested[:CONTESTED] if stat.tier == "?"], say):
        risk = (
            f"Teams fight over {names}, with too few games played to rate.",
            f"Các đội tranh chấp {names}, nhưng số trận còn quá ít để xếp bậc.",
        )
        yield brief.claim(*risk, "heroes"), say("Do not read a ? as weak.", "Đừng hiểu dấu ? là yếu.")
    swings = (
        f"{d.name} ({say.points(d.win_rate_change)})" for d in found.patch_deltas if is_suspicious(d, rules)
    )
    if names := say.listed(swings):
        risk = (
            f"The win rate swung by many points for {names}, though among so many heroes that can be luck.",
            f"Tỉ lệ thắng của {names} biến động nhiều điểm, dù giữa nhiều tướng thì đó có thể là ngẫu nhiên.",
        )
        remedy = say("Check the patch notes for a cause.", "Hãy xem ghi chú cập nhật để tìm nguyên nhân.")
        yield brief.claim(*risk, "heroes", "before"), remedy


def _limits(brief: Brief, found: Findings) -> Iterator[str]:
    say = brief.say
    yield say(
        "A win rate also reflects who picks the hero, and into what. It does not show that the hero caused "
        "the wins.",
        "Tỉ lệ thắng còn phản ánh ai chọn tướng và chọn trong tình huống nào, không chứng minh tướng tạo "
        "ra chiến thắng.",
    )
    if thin := len(found.in_tier("?")):
        total, least = len(found.hero_stats), brief.holdings.parameters.min_games
        yield say(
            f"Samples are thin: {thin} of {total} heroes have fewer than {least} games and get no tier.",
            f"Mẫu còn nhỏ: {thin} trong {total} tướng có dưới {least} trận nên không được xếp bậc.",
        )
    if any(build.synergy is None for build in found.build_rankings):
        yield say(
            "Not every build has a synergy rating, so the composite leaves synergy out.",
            "Có lối lên đồ thiếu điểm cộng hưởng, nên điểm tổng không tính cộng hưởng.",
        )
