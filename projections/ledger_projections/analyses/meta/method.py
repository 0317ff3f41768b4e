"""The formulas of the `meta` analysis, as its report states them."""

from ledger_events.analysis_parameters import MetaParameters
from ledger_projections.analyses.language import Voice


def stated_formulas(rules: MetaParameters, say: Voice, *, with_builds: bool) -> dict[str, str]:
    level, s_rate, a_rate, a_lower = (
        f"{100 * share:g}%"
        for share in (rules.confidence, rules.s_min_rate, rules.a_min_rate, rules.a_min_lower)
    )
    wilson = "(p + z²/2n ± z·√(p(1 − p)/n + z²/4n²)) / (1 + z²/n)"
    formulas = {
        "ci": say(
            f"The range is the {level} Wilson interval: {wilson}.",
            f"Khoảng tin cậy Wilson {level} là {wilson}.",
        ),
        "tier": say(
            f"S: all of the range is above 50% and the rate is at least {s_rate}. A: the range is above "
            f"50%, or it starts at {a_lower} or more and the rate is at least {a_rate}. C: the range is "
            "below 50%. B: the rest.",
            f"S: cả khoảng nằm trên 50% và tỉ lệ thắng từ {s_rate}. A: cả khoảng nằm trên 50%, hoặc cận "
            f"dưới từ {a_lower} và tỉ lệ thắng từ {a_rate}. C: cả khoảng nằm dưới 50%. B: các tướng còn lại.",
        ),
        "direction": say(
            f"A change is real if a two-proportion z-test finds it at {level}, after Holm's correction for "
            "the number of heroes tested.",
            f"Một thay đổi là rõ rệt khi kiểm định z hai tỉ lệ đạt mức {level}, sau hiệu chỉnh Holm theo số "
            "tướng được xét.",
        ),
        "counters": say(
            "Advantage is the counter's win rate minus 50%. It is beyond chance if a z-test against 50% "
            f"finds it at {level}, corrected for continuity and, by Holm, for the number of pairs tested.",
            "Lợi thế là tỉ lệ thắng của tướng khắc chế trừ 50%. Nó vượt mức ngẫu nhiên khi kiểm định z so "
            f"với 50% đạt mức {level}, sau hiệu chỉnh liên tục và hiệu chỉnh Holm theo số cặp được xét.",
        ),
        "scenarios": say(
            f"Scenarios and expected win rates add {rules.prior_games} even games to each record, since the "
            "top of any table is partly luck.",
            f"Các kịch bản và tỉ lệ thắng kỳ vọng cộng thêm {rules.prior_games} trận cân bằng cho mỗi tướng, "
            "vì đầu bảng luôn có phần may mắn.",
        ),
    }
    if with_builds:
        weights = f"{rules.dps_weight:g} : {rules.hp_weight:g} : {rules.synergy_weight:g}"
        formulas["builds"] = say(
            "A resistance R lets 100/(100 + R) of the damage through. Effective DPS is attack damage × "
            f"attack speed × (1 + crit chance × (multiplier − 1)) through {rules.target_armor:g} armor less "
            f"penetration, plus ability DPS through {rules.target_magic_resist:g} magic resist. Time to "
            f"kill is {rules.target_health} health over that. Effective HP is the raw damage survived, "
            f"{rules.physical_share:.0%} of it physical. The composite weighs DPS and HP, as shares of the "
            f"best, and your synergy rating as {weights}.",
            "Chỉ số kháng R cho 100/(100 + R) sát thương đi qua. Sát thương thực là sức đánh × tốc độ đánh "
            f"× (1 + tỉ lệ chí mạng × (hệ số − 1)) qua {rules.target_armor:g} giáp trừ xuyên giáp, cộng sát "
            f"thương kỹ năng qua {rules.target_magic_resist:g} kháng phép. Thời gian hạ gục là "
            f"{rules.target_health} máu chia cho số đó. Máu hiệu dụng là lượng sát thương chịu được, với "
            f"{rules.physical_share:.0%} là vật lý. Điểm tổng gồm sát thương và máu (so với mức cao nhất) "
            f"cùng điểm cộng hưởng của bạn, theo tỉ trọng {weights}.",
        )
    return formulas
