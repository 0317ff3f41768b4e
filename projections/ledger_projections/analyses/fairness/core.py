"""The `fairness` analysis up to its advice: what was asked, the scorecard and the signals."""

from collections.abc import Sequence
from typing import Any

from ledger_events.analyses import Claim, Exhibit, Section
from ledger_projections.analyses import steps
from ledger_projections.analyses.brief import Brief
from ledger_projections.analyses.draft import Contribution
from ledger_projections.analyses.fairness import dimensions
from ledger_projections.analyses.fairness.readings import SIDES, signal_name
from ledger_projections.analyses.fairness.scorecard import Scorecard, score
from ledger_projections.analyses.fairness.signals import MATCHES, Signal
from ledger_projections.analyses.fairness.tournament import Tournament
from ledger_projections.analyses.language import Voice
from ledger_projections.analyses.report import UNAVAILABLE

_WHOLE_TABLES = ("analyst", "researcher")


def _tournament(brief: Brief) -> Tournament:
    return brief.value("tournament") or Tournament()


def requirements(brief: Brief) -> Contribution:
    say, days = brief.say, [item.date for item in brief.from_ledger.sources if item.date]
    timeframe = say(f"all games up to {max(days)}", f"mọi trận đến ngày {max(days)}") if days else None
    assumptions = [
        say(
            "The games in this ledger are this tournament's, and each is a contest of its own.",
            "Các trận trong sổ cái là của giải này, và độc lập với nhau.",
        )
    ]
    if any(signal.kind == "participant_rulings" and signal.games for signal in brief.from_ledger.facts):
        assumptions.append(
            say(
                "Whoever ruled used the name that they play under.",
                "Người phân xử dùng đúng tên thi đấu của mình.",
            )
        )
    return steps.requirements(brief, _tournament(brief).name, timeframe, assumptions)


def knowledge(brief: Brief) -> Contribution:
    say = brief.say
    topics = {
        say("format and seeding", "thể thức và hạt giống"): "format seeding bracket thể thức hạt giống",
        say("integrity", "liêm chính"): "integrity cheating referee betting liêm trọng tài cược",
        say("disputes", "tranh chấp"): "dispute appeal ruling kháng nghị",
        say("prizes", "giải thưởng"): "prize incentive thưởng",
        say("access", "khả năng tiếp cận"): "accessibility inclusion disability khuyết tật",
    }
    return steps.knowledge(brief, topics)


def core(brief: Brief) -> Contribution:
    card = score(_tournament(brief), brief.from_ledger.parameters, brief.say)
    signals: Sequence[Signal] = brief.from_ledger.facts
    asked = dimensions.asked_for(brief)
    figures: dict[str, Any] = {
        "dimensions": list(asked),
        "scorecard": card.model_dump(mode="json"),
        "signals": [signal.model_dump(mode="json") for signal in signals],
        "parameters": brief.from_ledger.parameters.model_dump(mode="json"),
    }
    sections = _signals(brief, signals, asked), _scorecard(brief, card.only(asked))
    return Contribution(sections=sections, figures=figures)


def _scorecard(brief: Brief, card: Scorecard) -> Section:
    say, cited, rules = brief.say, brief.cite("tournament"), brief.from_ledger.parameters
    title = say("Scorecard", "Bảng điểm")
    if "tournament" not in brief.inputs:
        return steps.unavailable(brief, "scorecard", title, "tournament", "--tournament")
    totals = tuple(
        (
            each.label,
            UNAVAILABLE if each.score is None else say.number(each.score),
            say.number(each.weight, 1),
            f"{len(each.stated)}/{len(each.points)}",
        )
        for each in card.dimensions
    )
    points = tuple(
        (
            each.label,
            point.field,
            "n/a" if point.points is None else say.number(point.points, 1),
            point.reason,
        )
        for each in card.dimensions
        for point in each.points
        if point.remedy or brief.audience in _WHOLE_TABLES
    )
    tables = (
        Exhibit(
            columns=say.columns("Dimension|Score|Weight|Stated", "Khía cạnh|Điểm|Trọng số|Đã nêu"),
            rows=totals,
            sources=cited,
        ),
        Exhibit(
            columns=say.columns("Dimension|Criterion|Points|Reason", "Khía cạnh|Tiêu chí|Điểm|Lý do"),
            rows=points,
            sources=cited,
        ),
    )[: 2 if points else 1]
    note = say(
        "A dimension is the mean of its stated points, out of 100, and the overall score is their weighted "
        f"mean. Fair takes {rules.fair_score:g} overall, every dimension at {rules.unfair_score:g} or more, "
        f"and no concern in the games. Under {rules.unfair_score:g} overall is unfair. A signal alone never "
        "makes a tournament unfair.",
        "Điểm mỗi khía cạnh là trung bình các tiêu chí đã nêu, trên thang 100; điểm chung là trung bình có "
        f"trọng số. Công bằng cần {rules.fair_score:g} điểm chung, mọi khía cạnh từ {rules.unfair_score:g} "
        f"và các trận không có gì đáng ngại. Dưới {rules.unfair_score:g} là không công bằng. Riêng tín hiệu "
        "không đủ để kết luận như vậy.",
    )
    quotes = tuple(Claim(text=text, sources=cited, quote=True) for text in _tournament(brief).notes())
    blank = say.listed(each.label for each in card.dimensions if each.score is None)
    lacking = say(f"nothing is stated on {blank}.", f"chưa có thông tin về {blank}.") if blank else None
    return Section(
        id="scorecard", title=title, claims=quotes, tables=tables, notes=(note,), unavailable=lacking
    )


def _reading(signal: Signal, say: Voice) -> str:
    if not signal.games:
        return say("none to judge", "chưa có để xét")
    if signal.evens_out:
        return say("real, but evens out", "có thật, nhưng được chia đều")
    if signal.status == "clear" and signal.kind in (*SIDES, "faction") and signal.is_uneven:
        return say("may be the players' strength", "có thể do trình độ")
    return {
        "look": say("worth a look", "nên xem xét"),
        "clear": say("no concern", "không đáng ngại"),
        "too few games": say("too few games", "quá ít trận"),
        "left out": say("sorted by result; left out", "xếp theo kết quả; không xét"),
    }[signal.status]


def _signals(brief: Brief, every: Sequence[Signal], asked: Sequence[str]) -> Section:
    say, signals = brief.say, dimensions.bearing_on(asked, every)
    title = say("Signals from the games", "Tín hiệu từ các trận đấu")
    if not dimensions.has_signals(asked) or (every and not signals):
        note = say(
            "The games hold nothing that bears on this question.",
            "Các trận không cho biết gì về câu hỏi này.",
        )
        return Section(id="signals", title=title, notes=(note,))
    if not signals:
        reason = say(
            "this league has no rated games; see ledger import, or name another with --league.",
            "giải này chưa có trận nào; xem ledger import, hoặc nêu giải khác bằng --league.",
        )
        return Section(id="signals", title=title, unavailable=reason)
    rows = tuple(
        (
            signal_name(signal, say),
            f"{signal.count}/{signal.games}",
            say.percent(signal.rate, 1),
            say.span(signal.ci.lower, signal.ci.upper) if signal.games else "n/a",
            say.percent(signal.benchmark) if signal.games else "n/a",
            _reading(signal, say),
        )
        for signal in signals
    )
    columns = say.columns(
        "Signal|Count|Rate|Plausible range|Benchmark|Reading",
        "Tín hiệu|Số trận|Tỉ lệ|Khoảng tin cậy|Mốc|Đánh giá",
    )
    doubt = f"{100 * (1 - brief.from_ledger.parameters.confidence):.3g}%"
    note = say(
        f"Ranges are Wilson intervals, widened so that luck raises any signal in at most {doubt} of fair "
        "leagues. A signal is raised when all of its range is above the benchmark. A side or faction may "
        "also be below it, and must differ from what its players' ratings predicted; a home side need not.",
        f"Khoảng tin cậy là khoảng Wilson, được nới rộng để may rủi chỉ gây báo động ở tối đa {doubt} số "
        "giải công bằng. Tín hiệu được nêu khi cả khoảng nằm trên mốc. Bên hoặc phe cũng có thể nằm dưới "
        "mốc, và phải khác với dự đoán từ điểm xếp hạng; chủ nhà thì không cần.",
    )
    table = Exhibit(columns=columns, rows=rows, sources=brief.cite(MATCHES))
    return Section(id="signals", title=title, tables=(table,), notes=(note,))
