"""The verdict of the `fairness` analysis, and what to do about it."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import ConfigDict, Field

from ledger_events.analyses import Claim
from ledger_events.analysis_parameters import FairnessParameters
from ledger_events.base import Model
from ledger_projections.analyses import steps
from ledger_projections.analyses.brief import Brief
from ledger_projections.analyses.draft import Contribution
from ledger_projections.analyses.fairness.core import signal_name
from ledger_projections.analyses.fairness.scorecard import Scorecard
from ledger_projections.analyses.fairness.signals import MATCHES, Signal
from ledger_projections.analyses.report import UNAVAILABLE
from ledger_projections.arithmetic import plain_sum

_FIRST_FIXES, _MATCHES_SHOWN = 3, 5
_WHERE_TO_LOOK = {
    "side": (
        "Check how the first side is chosen: the host or the favourite may simply be written first. If "
        "not, alternate.",
        "Hãy xem bên ghi trước được chọn ra sao: có thể chỉ là chủ phòng hay đội mạnh hơn. Nếu không, hãy "
        "đổi bên.",
    ),
    "faction": (
        "See who picks it and on which maps; if the gap remains, let sides take turns with it.",
        "Hãy xem ai chọn phe này và ở bản đồ nào; nếu vẫn chênh lệch, hãy cho hai bên luân phiên.",
    ),
    "upsets": (
        "Check first whether the ratings are out of date or too sure, and only then the games.",
        "Trước hết hãy xem điểm xếp hạng có lỗi thời hay quá tự tin không, rồi mới xem các trận.",
    ),
    "ruled": (
        "Find out why so many games end without a clear result.",
        "Hãy tìm hiểu vì sao nhiều trận kết thúc không rõ kết quả.",
    ),
    "participant_rulings": (
        "Have someone who did not play confirm these rulings.",
        "Hãy nhờ người không thi đấu xác nhận lại các phán quyết này.",
    ),
}


class _Findings(Model):
    model_config = ConfigDict(extra="ignore")

    scorecard: Scorecard = Field(default_factory=Scorecard)
    signals: tuple[Signal, ...] = ()


def advice(brief: Brief) -> Contribution:
    found, rules = _Findings.model_validate(brief.figures()), brief.from_ledger.parameters
    card, raised = found.scorecard, [signal for signal in found.signals if signal.status == "look"]
    verdict = _verdict(card, raised, rules)
    return steps.advice(
        brief,
        verdict,
        chain=[*_score_in_words(brief, card), *_signals_in_words(brief, found.signals)],
        recommendations=list(_recommendations(brief, card, raised)),
        risks=[*(_signal_risk(brief, signal) for signal in raised), *_integrity_risks(brief, card)],
        scenarios=[] if verdict == steps.INSUFFICIENT_DATA else list(_scenarios(brief, card)),
        limitations=list(_limits(brief, card)),
    )


def _weak(card: Scorecard, rules: FairnessParameters) -> list[str]:
    return [
        f"{d.label} ({d.score:.0f})"
        for d in card.dimensions
        if d.score is not None and d.score < rules.unfair_score
    ]


def _verdict(card: Scorecard, raised: Sequence[Signal], rules: FairnessParameters) -> str:
    if card.overall is None or card.stated_share < rules.min_stated_share:
        return steps.INSUFFICIENT_DATA
    if card.overall < rules.unfair_score:
        return "Unfair"
    complete = all(each.score is not None for each in card.dimensions)
    # Stating only what flatters it must not make a tournament fair.
    complete &= card.if_unstated(0) >= rules.unfair_score
    is_fair = card.overall >= rules.fair_score and complete and not _weak(card, rules) and not raised
    return "Fair" if is_fair else "Fair with conditions"


def _score_in_words(brief: Brief, card: Scorecard) -> Iterator[Claim]:
    say, rules = brief.say, brief.from_ledger.parameters
    share, least = say.percent(card.stated_share), say.percent(rules.min_stated_share)
    if "tournament" not in brief.inputs:
        yield brief.claim(
            "Nothing says how the tournament is run, and its games alone cannot settle whether it is fair.",
            "Chưa có mô tả cách giải vận hành, và riêng các trận đấu thì chưa đủ để kết luận về công bằng.",
        )
        return
    if card.overall is None or card.stated_share < rules.min_stated_share:
        yield brief.claim(
            f"Only {share} of the rubric is stated, and a verdict needs {least}.",
            f"Mới có {share} số tiêu chí được nêu, trong khi cần {least} để kết luận.",
            "tournament",
        )
        return
    overall = say.number(card.overall, 1)
    yield brief.claim(
        f"It scores {overall} of 100 where {rules.fair_score:g} is fair, with {share} of the rubric stated.",
        f"Giải đạt {overall} trên 100 điểm (mức công bằng là {rules.fair_score:g}), với {share} số tiêu chí "
        "được nêu.",
        "tournament",
    )
    if card.if_unstated(0) < rules.unfair_score <= card.overall:
        yield brief.claim(
            "So much is unstated that the rest could still make it unfair.",
            "Phần chưa nêu còn nhiều đến mức giải vẫn có thể là không công bằng.",
            "tournament",
        )
    if weak := say.listed(_weak(card, rules)):
        yield brief.claim(f"It falls short on {weak}.", f"Giải còn yếu về {weak}.", "tournament")
    if blank := say.listed(each.label for each in card.dimensions if each.score is None):
        yield brief.claim(f"Nothing is stated on {blank}.", f"Chưa có thông tin về {blank}.", "tournament")


def _signals_in_words(brief: Brief, signals: Sequence[Signal]) -> Iterator[Claim]:
    say = brief.say
    openings = {
        "look": say("The games give reason to look at", "Các trận cho thấy nên xem xét"),
        "clear": say("The games raise no concern about", "Các trận không cho thấy điều đáng ngại về"),
    }
    for status, opening in openings.items():
        found = (
            f"{signal_name(each, say)} ({each.count}/{each.games})"
            for each in signals
            if each.status == status and (status == "look" or each.kind != "faction")
        )
        if names := say.listed(found):
            yield Claim(text=f"{opening} {names}.", sources=brief.cite(MATCHES))


def _recommendations(brief: Brief, card: Scorecard, raised: Sequence[Signal]) -> Iterator[Claim]:
    say = brief.say
    if names := say.listed(signal_name(signal, say) for signal in raised):
        yield brief.claim(
            f"Have someone uninvolved look into {names}.", f"Hãy nhờ người độc lập xem xét {names}.", MATCHES
        )
    for gain, point in card.shortfalls():
        text = f"{point.reason}. {point.remedy} (+{say.number(gain, 1)} {say('points', 'điểm')})."
        yield Claim(text=text, sources=brief.cite("tournament"))
    if "tournament" not in brief.inputs:
        yield brief.claim(
            "Give its format, seeding, rules, officiating, disputes, prizes and access with --tournament.",
            "Hãy mô tả thể thức, hạt giống, luật, trọng tài, tranh chấp, giải thưởng và điều kiện tham dự "
            "bằng --tournament.",
        )
    elif count := len(card.unstated()):
        yield brief.claim(
            f"Fill in what the scorecard shows as {UNAVAILABLE} ({count}); any of it can move the score.",
            f"Hãy bổ sung các tiêu chí mà bảng điểm ghi là {UNAVAILABLE} ({count}); điểm có thể thay đổi.",
        )


def _signal_risk(brief: Brief, signal: Signal) -> tuple[Claim, str]:
    say = brief.say
    counted = f"{signal_name(signal, say)}: {signal.count}/{signal.games}"
    if signal.matches:
        detail = say.listed(signal.matches, _MATCHES_SHOWN)
    else:
        rate, benchmark = say.percent(signal.rate), say.percent(signal.benchmark)
        detail = say(f"{rate} against a benchmark of {benchmark}", f"{rate} so với mốc {benchmark}")
    if signal.predicted is not None:
        predicted = say.percent(signal.predicted)
        detail += say(
            f"; the players' ratings predicted {predicted}", f"; điểm của người chơi dự đoán {predicted}"
        )
        if signal.ci.lower <= signal.predicted <= signal.ci.upper:
            detail += say(", so their skill may explain it", ", nên có thể là do trình độ")
    claim = brief.claim(f"Look at {counted} ({detail}).", f"Nên xem {counted} ({detail}).", MATCHES)
    return claim, say(*_WHERE_TO_LOOK[signal.kind])


def _integrity_risks(brief: Brief, card: Scorecard) -> Iterator[tuple[Claim, str]]:
    for point in (point for each in card.dimensions if each.name == "integrity" for point in each.points):
        if point.remedy:
            yield Claim(text=f"{point.reason}.", sources=brief.cite("tournament")), f"{point.remedy}."


def _scenarios(brief: Brief, card: Scorecard) -> Iterator[tuple[Claim, dict[str, Any]]]:
    cases = []
    if gains := [gain for gain, _ in card.shortfalls()[:_FIRST_FIXES]]:
        first = "change" if len(gains) == 1 else f"{len(gains)} changes"
        words = (
            f"With the {first} above that would add most",
            f"Nếu làm {len(gains)} việc được nhiều điểm nhất",
        )
        cases.append(("remedied", (card.overall or 0) + plain_sum(gains), words))
    if card.unstated():
        cases.append(
            (
                "best",
                card.if_unstated(1),
                ("If all that is unstated is in order", "Nếu mọi điều chưa nêu đều tốt"),
            )
        )
        cases.append(
            (
                "worst",
                card.if_unstated(0),
                ("If all that is unstated falls short", "Nếu mọi điều chưa nêu đều kém"),
            )
        )
    for name, total, (english, vietnamese) in cases:
        shown = brief.say.number(total)
        claim = brief.claim(
            f"{english}, the score is {shown}.", f"{vietnamese}, điểm sẽ là {shown}.", "tournament"
        )
        yield claim, {"name": name, "score": round(total, 1)}


def _limits(brief: Brief, card: Scorecard) -> Iterator[str]:
    if "tournament" in brief.inputs:
        if count := len(card.unstated()):
            yield brief.say(
                f"Unstated criteria ({count}) are left out of the score, not counted as zero.",
                f"Các tiêu chí chưa nêu ({count}) không được tính vào điểm, chứ không bị coi là 0.",
            )
        yield brief.say(
            "The scorecard takes the tournament's file at its word; nobody has checked that it is run so.",
            "Bảng điểm dựa vào những gì tệp của giải tự nêu; chưa ai kiểm chứng giải có vận hành đúng vậy.",
        )
    yield brief.say(
        "A signal is a reason to look, never an accusation, and its absence is no proof of fair play.",
        "Tín hiệu chỉ là lý do để xem xét, không phải lời buộc tội; không có tín hiệu cũng chưa chứng minh "
        "là trong sạch.",
    )
