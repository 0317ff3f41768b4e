"""What each signal means in words, and what follows from it."""

from collections.abc import Iterator, Sequence

from ledger_projections.analyses.fairness.signals import EVEN, GAMES_FOR_A_SHARE, Signal
from ledger_projections.analyses.language import Voice

SIDES = ("side", "home")
_NAMES_SHOWN = 3
# An edge of this much would matter to any player.
_NOTABLE_EDGE = 0.05


def signal_name(signal: Signal, say: Voice) -> str:
    return {
        "side": say("wins of the side listed first", "số trận thắng của bên ghi trước"),
        "home": say("wins of the home side", "số trận thắng của chủ nhà"),
        "winner_first": say(
            f"wins of the side listed first in {_origin(signal, say)}",
            f"số trận thắng của bên ghi trước trong {_origin(signal, say)}",
        ),
        "faction": say(
            f"wins of {signal.name} against other factions", f"số trận {signal.name} thắng phe khác"
        ),
        "upsets": say("upsets against the ratings", "số trận bất ngờ so với điểm xếp hạng"),
        "ruled": say("results set by a ruling", "số kết quả do phán quyết"),
        "participant_rulings": say(
            "rulings by a player of that game", "số phán quyết của chính người trong trận"
        ),
    }[signal.kind]


def _origin(signal: Signal, say: Voice) -> str:
    if signal.name:
        return say(f'the sheet "{signal.name}"', f'bảng "{signal.name}"')
    return say("the games entered one by one", "các trận được nhập riêng lẻ")


def _record(signal: Signal, say: Voice) -> str:
    rate, games = say.percent(signal.rate), say.count(signal.games)
    return say(f"{rate} of {games} decided games", f"{rate} trong {games} trận phân thắng bại")


def _subject(signal: Signal, say: Voice) -> str:
    if signal.kind == "faction":
        return say(f"Against other factions, {signal.name}", f"Trước các phe khác, {signal.name}")
    if signal.kind == "home":
        return say("The home side", "Chủ nhà")
    return say("The side listed first", "Bên ghi trước")


def findings(signals: Sequence[Signal], say: Voice) -> Iterator[str]:
    """What was found comes before what was not."""
    factions = [signal for signal in signals if signal.kind == "faction" and signal.is_judged]
    for signal in sorted(signals, key=lambda each: (each.status != "left out", each.status != "look")):
        if signal.status == "left out":
            yield _sorted_file(signal, say)
        elif not signal.is_judged:
            continue
        elif signal.kind in SIDES or (signal.kind == "faction" and signal.is_uneven):
            yield " ".join(filter(None, (_advantage(signal, say), _sharing(signal, say))))
        elif signal.kind == "upsets":
            yield _upsets(signal, say)
        elif signal.kind != "faction" and signal.count:
            yield _rulings(signal, say)
    if factions and not any(signal.is_uneven for signal in factions):
        yield say(
            "No faction wins or loses more often than luck explains.",
            "Không phe nào thắng hay thua nhiều hơn mức may rủi.",
        )


def _sorted_file(signal: Signal, say: Voice) -> str:
    origin, place = _origin(signal, say), say("first", "trước")
    count, games = say.count(max(signal.count, signal.games - signal.count)), say.count(signal.games)
    if 2 * signal.count < signal.games:
        place = say("last", "sau")
    return say(
        f"The winner is listed {place} in {origin} ({count} of {games} decided games). That is how they "
        "were written down, so they say nothing about sides.",
        f"Bên thắng được ghi {place} trong {origin} ({count} trên {games} trận phân thắng bại). Đó là cách "
        "ghi chép, nên không nói gì về lợi thế của bên nào.",
    )


def _advantage(signal: Signal, say: Voice) -> str:
    span = say.span(signal.ci.lower, signal.ci.upper, 0)
    won = f"{_subject(signal, say)} {say('won', 'thắng')} {_record(signal, say)} "
    won += say(f"(plausibly {span})", f"(khoảng hợp lý {span})")
    if not signal.is_uneven:
        return won + say(", which luck can explain.", ", có thể chỉ do may rủi.")
    predicted = say.percent(signal.predicted)
    if signal.status == "clear":
        return won + say(
            f", but its players' ratings predicted {predicted}, so their strength may explain it.",
            f", nhưng điểm của người chơi đã dự đoán {predicted}, nên có thể là do trình độ.",
        )
    if signal.predicted is None:
        return won + say(", which luck does not explain.", ", không thể chỉ do may rủi.")
    return won + say(
        f", which neither luck nor the ratings explain: they predicted {predicted}.",
        f", không thể chỉ do may rủi hay trình độ: điểm xếp hạng dự đoán {predicted}.",
    )


def _sharing(signal: Signal, say: Voice) -> str | None:
    if not (sharing := signal.sharing):
        return None
    if signal.evens_out:
        span = say.span(sharing.least, sharing.most, 0)
        return say(
            f"It evens out: each of the {sharing.entrants} entrants with {GAMES_FOR_A_SHARE} games or more "
            f"had the better side in {span} of them.",
            f"Lợi thế này được chia đều: cả {sharing.entrants} đội có từ {GAMES_FOR_A_SHARE} trận đều được "
            f"bên có lợi trong {span} số trận.",
        )
    words = say("{} had the better side in {} of {} games", "{} được bên có lợi ở {} trong {} trận")
    first, *others = sharing.uneven[:_NAMES_SHOWN]
    listed = say.listed(
        [
            words.format(first.name, say.count(first.count), say.count(first.games)),
            *(
                say("{} in {} of {}", "{} ở {} trong {}").format(
                    each.name, say.count(each.count), say.count(each.games)
                )
                for each in others
            ),
        ]
    )
    return say(f"It is not shared evenly: {listed}.", f"Lợi thế này không được chia đều: {listed}.")


def _upsets(signal: Signal, say: Voice) -> str:
    rate, games = say.percent(1 - (signal.rate or 0)), say.count(signal.games)
    won = say(
        f"The favourite by rating won {rate} of {games} games between established entrants",
        f"Bên có điểm cao hơn thắng {rate} trong {games} trận giữa các đội đã ổn định điểm",
    )
    if signal.status == "look":
        return won + say(", clearly less than a coin would.", ", kém rõ so với tung đồng xu.")
    if signal.ci.upper < EVEN:
        return won + say(", so results follow strength.", ", tức là kết quả phản ánh thực lực.")
    if signal.ci.lower > EVEN:
        return won + say(
            ", but the outsider more often had the better side.", ", nhưng bên yếu hơn hay được bên có lợi."
        )
    return won + say(", which a coin could do as well.", ", không khác rõ so với tung đồng xu.")


def _rulings(signal: Signal, say: Voice) -> str:
    count, games = say.count(signal.count), say.count(signal.games)
    if signal.kind == "participant_rulings":
        matches = say.listed(signal.matches, _NAMES_SHOWN)
        return say(
            f"A player of the game made {count} of {games} rulings: {matches}.",
            f"Chính người trong trận đã ra {count} trên {games} phán quyết: {matches}.",
        )
    limit = say.percent(signal.benchmark)
    how = say("not clearly more", "không vượt rõ")
    if signal.status == "look":
        how = say("clearly more", "vượt rõ")
    return say(
        f"A ruling set {count} of {games} results, {how} than the {limit} allowed.",
        f"Phán quyết định đoạt {count} trên {games} kết quả, {how} mức {limit} cho phép.",
    )


def what_to_do(signal: Signal, say: Voice) -> str:
    """For a signal that is raised."""
    if signal.evens_out:
        return say(
            "Keep sharing out the sides as now. Where one game decides, give the better side by merit or by "
            "lot, or play on neutral terms.",
            "Hãy giữ cách chia bên hiện nay. Khi chỉ một trận định đoạt, hãy trao bên có lợi theo thành tích "
            "hoặc bốc thăm, hoặc đấu ở điều kiện trung lập.",
        )
    return {
        "side": say(
            "Find out what being listed first means. If it is a side, a first move or a home ground, give "
            "it to everyone equally often.",
            "Hãy tìm hiểu việc được ghi trước có nghĩa gì. Nếu đó là bên, lượt đi đầu hay sân nhà, hãy chia "
            "đều cho mọi đội.",
        ),
        "home": say(
            "Give every entrant as many games at home as away.",
            "Hãy cho mỗi đội số trận sân nhà bằng số trận sân khách.",
        ),
        "faction": say(
            f"See who picks {signal.name}, and where. If the gap remains, let both sides play it in turn.",
            f"Hãy xem ai chọn {signal.name} và ở đâu. Nếu vẫn chênh lệch, hãy cho hai bên luân phiên.",
        ),
        "upsets": say(
            "Check that winners were entered the right way round, and whether the stronger side is "
            "handicapped. Only then look at the games.",
            "Hãy kiểm tra bên thắng có bị ghi ngược không, và bên mạnh có phải chấp không. Sau đó mới xem "
            "các trận.",
        ),
        "ruled": say(
            "Find out why so many games need a ruling.", "Hãy tìm hiểu vì sao nhiều trận cần phán quyết."
        ),
        "participant_rulings": say(
            "Have someone who did not play confirm the rulings that players made.",
            "Hãy nhờ người không thi đấu xác nhận các phán quyết do người chơi đưa ra.",
        ),
    }[signal.kind]


def may_hide_an_edge(signal: Signal) -> bool:
    widest = max(signal.ci.upper - EVEN, EVEN - signal.ci.lower)
    return signal.kind in (*SIDES, "faction") and signal.status == "clear" and widest > _NOTABLE_EDGE


def risks(signals: Sequence[Signal], say: Voice) -> Iterator[tuple[str, str]]:
    """How the reading of the games could be wrong, each with its remedy."""
    for signal in signals:
        if signal.kind == "side" and signal.status == "look":
            yield (
                say(
                    "The games do not say why a side is listed first. If it is at home, this is home "
                    "advantage; if the favourite or the winner tends to be written first, it is no edge.",
                    "Số liệu không cho biết vì sao một bên được ghi trước. Nếu là chủ nhà thì đây là lợi thế "
                    "sân nhà; nếu bên mạnh hay bên thắng hay được ghi trước thì không phải lợi thế.",
                ),
                say("Ask whoever keeps the results.", "Hãy hỏi người ghi kết quả."),
            )
    unsure = filter(may_hide_an_edge, signals)
    spans = (f"{signal_name(s, say)} ({say.span(s.ci.lower, s.ci.upper, 0)})" for s in unsure)
    if listed := say.listed(spans, _NAMES_SHOWN):
        yield (
            say(f"A real edge could still hide in {listed}.", f"Lợi thế thật vẫn có thể ẩn trong {listed}."),
            say("Run this again after more games.", "Hãy chạy lại khi có thêm trận."),
        )
    if any(signal.is_judged for signal in signals):
        yield (
            say(
                "These figures pool all the games, so they can miss one bad season, venue or match.",
                "Các số liệu này gộp mọi trận, nên có thể bỏ sót một mùa, địa điểm hay trận có vấn đề.",
            ),
            say("Look into a specific complaint on its own.", "Hãy xem xét riêng từng khiếu nại cụ thể."),
        )
