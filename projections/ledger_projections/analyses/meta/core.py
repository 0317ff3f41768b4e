"""The `meta` analysis up to its advice: what was asked, and the tables that answer it."""

from collections.abc import Sequence
from typing import TypeVar

from ledger_events.analyses import Exhibit, Section
from ledger_events.analysis_parameters import MetaParameters
from ledger_projections.analyses import steps
from ledger_projections.analyses.brief import Brief
from ledger_projections.analyses.draft import Contribution
from ledger_projections.analyses.language import Voice
from ledger_projections.analyses.meta.findings import CONTESTED, TOP, Findings, compute
from ledger_projections.analyses.meta.heroes import HeroStat, PatchDelta
from ledger_projections.analyses.meta.method import stated_formulas

T = TypeVar("T")
_SHORT_TABLE_ROWS, _COUNTERS_SHOWN = 15, 3


def requirements(brief: Brief) -> Contribution:
    say, patch, before = brief.say, brief.patch("heroes"), brief.patch("before")
    timeframe = patch and f"{say('patch', 'bản')} {patch}"
    if timeframe and before:
        timeframe += f", {say('against', 'so với')} {before}"
    assumption = say(
        "The games are independent, and are played at the level that you care about.",
        "Các trận độc lập với nhau và cùng trình độ với đội của bạn.",
    )
    return steps.requirements(
        brief, say("strength of heroes", "sức mạnh của các tướng"), timeframe, [assumption]
    )


def knowledge(brief: Brief) -> Contribution:
    topics = {stat.label: stat.name for stat in compute(brief).rated[:TOP]}
    if patch := brief.patch("heroes"):
        topics[f"{brief.say('patch', 'bản')} {patch}"] = patch
    return steps.knowledge(brief, topics)


def core(brief: Brief) -> Contribution:
    found, say = compute(brief), brief.say
    patch = f", {say('patch', 'bản')} {found.patch}" if found.patch else ""
    parts = (
        ("tiers", say("Tier list", "Bảng xếp hạng tướng") + patch, ("heroes",), _tiers),
        ("counters", say("Counters", "Tướng khắc chế"), ("matchups", "heroes"), _counters),
        ("patch-changes", say("Since the last patch", "So với bản trước"), ("before", "heroes"), _changes),
        ("builds", say("Builds", "Lối lên đồ"), ("builds",), _builds),
    )
    sections = []
    for name, title, needs, fill in parts:
        missing = [need for need in needs if need not in brief.inputs]
        blank = Section(id=name, title=title)
        sections.append(
            steps.unavailable(brief, name, title, missing[0]) if missing else fill(blank, brief, found)
        )
    formulas = stated_formulas(brief.holdings.parameters, say, with_builds=bool(found.build_rankings))
    sections.append(Section(id="method", title=say("Method", "Phương pháp"), notes=tuple(formulas.values())))
    figures = found.model_dump(mode="json")
    figures |= {"formulas": formulas, "parameters": brief.holdings.parameters.model_dump(mode="json")}
    return Contribution(sections=tuple(sections), figures=figures)


def _for_audience(rows: Sequence[T], brief: Brief) -> Sequence[T]:
    return rows if brief.audience in ("analyst", "researcher") else rows[:_SHORT_TABLE_ROWS]


def _filled(section: Section, tables: Sequence[Exhibit], *notes: str | None) -> Section:
    kept = {"tables": tuple(table for table in tables if table.rows), "notes": tuple(filter(None, notes))}
    return section.model_copy(update=kept)


def _tiers(section: Section, brief: Brief, found: Findings) -> Section:
    say, rules = brief.say, brief.holdings.parameters
    shown = {stat.key for stat in (*_for_audience(found.rated, brief), *found.contested[:CONTESTED])}
    shown |= {stat.key for stat in _for_audience(found.in_tier("C")[::-1], brief)}
    columns = say.columns(
        "Tier|Hero|Games|Win rate|Plausible range|Picked|Banned",
        "Bậc|Tướng|Số trận|Tỉ lệ thắng|Khoảng tin cậy|Được chọn|Bị cấm",
    )
    rows = tuple(_hero_row(stat, say) for stat in found.hero_stats if stat.key in shown)
    thin, total = len(found.in_tier("?")), len(found.hero_stats)
    legend = say(
        "S is proven to win clearly more than half, A is promising, B cannot be told from even, and C is "
        f"proven to lose more than half. A ? has fewer than {rules.min_games} games, as {thin} of the "
        f"{total} heroes do; those are shown only if often picked or banned. The JSON report has every hero.",
        "S là đã chứng minh thắng rõ hơn một nửa, A là có triển vọng, B là chưa khác mức cân bằng, C là đã "
        f"chứng minh thua quá nửa. Dấu ? là có dưới {rules.min_games} trận ({thin} trong {total} tướng), "
        "chỉ hiện khi thường được chọn hoặc cấm. Báo cáo JSON có đủ mọi tướng.",
    )
    lesson = say(
        "Why a range? A fair coin often lands heads 6 times in 10. The fewer the games, the further a win "
        "rate can stray from the hero's real strength, and the range says how far.",
        "Vì sao cần một khoảng? Tung đồng xu 10 lần vẫn hay ra 6 lần ngửa. Càng ít trận, tỉ lệ thắng càng dễ "
        "lệch khỏi sức mạnh thật của tướng, và khoảng tin cậy cho biết có thể lệch bao xa.",
    )
    table = Exhibit(columns=columns, rows=rows, sources=brief.cite("heroes"))
    return _filled(section, [table], legend, lesson if brief.audience == "learner" else None)


def _hero_row(stat: HeroStat, say: Voice) -> tuple[str, ...]:
    record = str(stat.games), say.percent(stat.win_rate, 1), say.span(stat.ci.lower, stat.ci.upper)
    return stat.tier, stat.label, *record, say.percent(stat.pick_rate), say.percent(stat.ban_rate)


def _counters(section: Section, brief: Brief, found: Findings) -> Section:
    say, least = brief.say, brief.holdings.parameters.min_matchup_games
    rows: list[tuple[str | None, ...]] = []
    for stat, leader in zip(found.rated, found.top_five, strict=False):
        for counter in found.counters_of(stat)[:_COUNTERS_SHOWN]:
            wins = round(counter.win_rate * counter.games)
            reading = (
                say("beyond chance", "vượt mức ngẫu nhiên")
                if counter.beyond_chance
                else say("a hint", "gợi ý")
            )
            record = f"{wins}–{counter.games - wins}", say.points(counter.advantage)
            rows.append((stat.label, counter.counter, *record, reading))
        if not found.counters_of(stat):
            none = say(
                f"none (opponents judged: {leader.matchups})", f"không có (đã xét {leader.matchups} đối thủ)"
            )
            rows.append((stat.label, none, None, None, None))
    columns = say.columns(
        "Against|Pick|Won–lost|Advantage (points)|Reading", "Gặp|Nên chọn|Thắng–thua|Lợi thế (điểm)|Đánh giá"
    )
    note = say(
        f"For the top five: opponents with a winning record in at least {least} games. A hint could be luck.",
        f"Cho năm tướng đầu bảng: các đối thủ thắng nhiều hơn thua qua ít nhất {least} trận. Gợi ý có thể "
        "chỉ là may rủi.",
    )
    return _filled(
        section, [Exhibit(columns=columns, rows=tuple(rows), sources=brief.cite("matchups"))], note
    )


def is_suspicious(delta: PatchDelta, rules: MetaParameters) -> bool:
    """Unlikely if it were the only hero tested, but not among so many."""
    return delta.direction == "neutral" and delta.p_value is not None and delta.p_value < 1 - rules.confidence


def _changes(section: Section, brief: Brief, found: Findings) -> Section:
    say, rules = brief.say, brief.holdings.parameters
    words = {
        "buff": say("buff", "mạnh lên"),
        "nerf": say("nerf", "yếu đi"),
        "neutral": say("neutral", "chưa rõ"),
    }
    tested = [delta for delta in found.patch_deltas if delta.p_value is not None]
    notable = [
        d
        for d in found.patch_deltas
        if d.direction != "neutral" or d.presence_shifted or is_suspicious(d, rules)
    ]
    rows = tuple(
        (
            delta.name,
            words[delta.direction]
            + (say(", but watch", ", cần theo dõi") if is_suspicious(delta, rules) else ""),
            f"{delta.games_before} → {delta.games}",
            say.points(delta.win_rate_change),
            say.points(delta.pick_rate_change),
            say.points(delta.presence_change)
            + (say(" (real)", " (rõ rệt)") if delta.presence_shifted else ""),
        )
        for delta in _for_audience(notable or tested[:TOP], brief)
    )
    columns = say.columns(
        "Hero|Direction|Games|Win rate|Picked|Picked or banned",
        "Tướng|Chiều|Số trận|Tỉ lệ thắng|Được chọn|Chọn hoặc cấm",
    )
    note = say(
        f"Changes are in percentage points. Of the {len(found.patch_deltas)} heroes on both patches, "
        f"{len(tested)} have enough games to compare win rates. A buff or nerf is a change in results, "
        "whatever the patch notes say.",
        f"Thay đổi tính bằng điểm phần trăm. Trong {len(found.patch_deltas)} tướng có ở cả hai bản, "
        f"{len(tested)} tướng đủ số trận để so tỉ lệ thắng. Mạnh lên hay yếu đi là xét theo kết quả, không "
        "theo ghi chú cập nhật.",
    )
    return _filled(
        section, [Exhibit(columns=columns, rows=rows, sources=brief.cite("heroes", "before"))], note
    )


def _builds(section: Section, brief: Brief, found: Findings) -> Section:
    say = brief.say
    rows = tuple(
        (
            f"{build.name} ({build.hero})" if build.hero else build.name,
            say.number(build.effective_dps),
            say.number(build.effective_hp),
            "n/a" if build.time_to_kill is None else f"{say.number(build.time_to_kill, 1)} s",
            "n/a" if build.synergy is None else say.number(build.synergy, 2),
            say.number(build.composite, 2),
        )
        for build in _for_audience(found.build_rankings, brief)
    )
    columns = say.columns(
        "Build|Effective DPS|Effective HP|Time to kill|Synergy|Composite",
        "Lối lên đồ|Sát thương thực mỗi giây|Máu hiệu dụng|Thời gian hạ gục|Cộng hưởng|Điểm tổng",
    )
    return _filled(section, [Exhibit(columns=columns, rows=rows, sources=brief.cite("builds"))])
