"""The `fairness` analysis up to its advice: what was asked, the scorecard and the signals."""

from collections.abc import Sequence
from typing import Any

from ledger_events.analyses import Claim, Exhibit, Section
from ledger_projections.analyses import steps
from ledger_projections.analyses.brief import Brief
from ledger_projections.analyses.draft import Contribution
from ledger_projections.analyses.fairness.scorecard import Scorecard, score
from ledger_projections.analyses.fairness.signals import MATCHES, Signal
from ledger_projections.analyses.fairness.tournament import Tournament
from ledger_projections.analyses.language import Voice
from ledger_projections.analyses.report import UNAVAILABLE


def _tournament(brief: Brief) -> Tournament:
    return brief.value("tournament") or Tournament()


def requirements(brief: Brief) -> Contribution:
    say, days = brief.say, [item.date for item in brief.from_ledger.sources if item.date]
    timeframe = say(f"all games up to {max(days)}", f"mọi trận đến ngày {max(days)}") if days else None
    assumption = say(
        "The games in this ledger are this tournament's, and whoever ruled used the name that they play "
        "under.",
        "Các trận trong sổ cái là của giải này, và người phân xử dùng đúng tên thi đấu của mình.",
    )
    return steps.requirements(brief, _tournament(brief).name, timeframe, [assumption])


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
    figures: dict[str, Any] = {
        "scorecard": card.model_dump(mode="json"),
        "signals": [signal.model_dump(mode="json") for signal in signals],
        "parameters": brief.from_ledger.parameters.model_dump(mode="json"),
    }
    return Contribution(sections=(_scorecard(brief, card), _signals(brief, signals)), figures=figures)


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
    )
    note = say(
        "A dimension is the mean of its stated points, out of 100, and the overall score is their weighted "
        f"mean. Fair takes {rules.fair_score:g} overall, every dimension at {rules.unfair_score:g} or more, "
        f"and no signal to look at. Under {rules.unfair_score:g} overall is unfair. A signal alone never "
        "makes a tournament unfair.",
        "Điểm mỗi khía cạnh là trung bình các tiêu chí đã nêu, trên thang 100; điểm chung là trung bình có "
        f"trọng số. Công bằng cần {rules.fair_score:g} điểm chung, mọi khía cạnh từ {rules.unfair_score:g} "
        f"và không có tín hiệu cần xem. Dưới {rules.unfair_score:g} là không công bằng. Riêng tín hiệu "
        "không đủ để kết luận như vậy.",
    )
    quotes = tuple(Claim(text=text, sources=cited, quote=True) for text in _tournament(brief).notes())
    blank = say.listed(each.label for each in card.dimensions if each.score is None)
    lacking = say(f"nothing is stated on {blank}.", f"chưa có thông tin về {blank}.") if blank else None
    return Section(
        id="scorecard", title=title, claims=quotes, tables=tables, notes=(note,), unavailable=lacking
    )


def signal_name(signal: Signal, say: Voice) -> str:
    return {
        "side": say("wins of the side listed first", "số trận thắng của bên ghi trước"),
        "faction": say(
            f"wins of {signal.name} against other factions", f"số trận {signal.name} thắng phe khác"
        ),
        "upsets": say("upsets against the ratings", "số trận bất ngờ so với điểm xếp hạng"),
        "ruled": say("results set by a ruling", "số kết quả do phán quyết"),
        "participant_rulings": say(
            "rulings by a player of that game", "số phán quyết của chính người trong trận"
        ),
    }[signal.kind]


def _signals(brief: Brief, signals: Sequence[Signal]) -> Section:
    say = brief.say
    title = say("Signals from the games", "Tín hiệu từ các trận đấu")
    if not signals:
        reason = say(
            "this ledger has no rated games; see ledger import.",
            "sổ cái chưa có trận nào; xem ledger import.",
        )
        return Section(id="signals", title=title, unavailable=reason)
    readings = {
        "look": say("worth a look", "nên xem xét"),
        "clear": say("no concern", "không đáng ngại"),
        "too few games": say("too few games", "quá ít trận"),
    }
    rows = tuple(
        (
            signal_name(signal, say),
            f"{signal.count}/{signal.games}",
            say.percent(signal.rate, 1),
            say.span(signal.ci.lower, signal.ci.upper) if signal.games else "n/a",
            say.percent(signal.benchmark) if signal.games else "n/a",
            readings[signal.status] if signal.games else say("none to judge", "chưa có để xét"),
        )
        for signal in signals
    )
    columns = say.columns(
        "Signal|Count|Rate|Plausible range|Benchmark|Reading",
        "Tín hiệu|Số trận|Tỉ lệ|Khoảng tin cậy|Mốc|Đánh giá",
    )
    level = f"{100 * brief.from_ledger.parameters.confidence:g}%"
    note = say(
        f"Ranges are {level} Wilson intervals, widened for factions since several are tested. A signal is "
        "worth a look when all of its range is above the benchmark, or for a side or faction, below it. "
        "For upsets, the benchmark is the rate that the ratings expected.",
        f"Khoảng tin cậy là khoảng Wilson {level}, được nới rộng cho các phe vì xét nhiều phe cùng lúc. Một "
        "tín hiệu đáng xem khi cả khoảng nằm trên mốc (với bên và phe thì cả khi nằm dưới). Với các trận "
        "bất ngờ, mốc là tỉ lệ mà điểm xếp hạng dự đoán.",
    )
    table = Exhibit(columns=columns, rows=rows, sources=brief.cite(MATCHES))
    return Section(id="signals", title=title, tables=(table,), notes=(note,))
