"""The gates of the `meta` analysis."""

from ledger_projections.analyses.draft import Draft
from ledger_projections.analyses.gates import Failure, Gate, is_sound
from ledger_projections.analyses.report import counted_sources


def _formulas_and_data(draft: Draft) -> Failure | None:
    if not any(row.get("games") for row in draft.rows("hero_stats")):
        return Failure(draft.say("no match data was used", "không có số liệu trận đấu"))
    if not draft.figures.get("formulas"):
        return Failure(draft.say("no formula is stated", "chưa nêu công thức"))
    return None


def _counters(draft: Draft) -> Failure | None:
    top = draft.rows("top_five")
    if not top:
        return Failure(
            draft.say("no hero has enough games to rank", "không tướng nào đủ số trận để xếp hạng")
        )
    if names := draft.say.listed(str(row.get("name")) for row in top if not row.get("matchups")):
        return Failure(draft.say(f"too few matchup games for {names}", f"quá ít trận đối đầu cho {names}"))
    return None


def _dates_and_deltas(draft: Draft) -> Failure | None:
    undated = (item.id for item in counted_sources(draft.sources) if not (item.date or item.patch))
    if names := draft.say.listed(undated):
        return Failure(
            draft.say(f"no date or patch is given for {names}", f"không có ngày hay phiên bản cho {names}")
        )
    if not draft.rows("patch_deltas"):
        return Failure(
            draft.say(
                "no hero has an earlier patch to compare with", "không tướng nào có bản trước để so sánh"
            )
        )
    return None


def _sound_verdict(draft: Draft) -> Failure | None:
    sound = [item.id for item in draft.sources if is_sound(item)]
    links = [
        cited
        for link in draft.rows("evidence_chain")
        if isinstance(cited := link.get("sources"), list) and cited
    ]
    if links and all(any(name in sound for name in cited) for cited in links):
        return None
    return Failure(
        draft.say(
            "the verdict does not rest wholly on sources of tier 1 or 2",
            "kết luận không hoàn toàn dựa trên nguồn hạng 1 hoặc 2",
        )
    )


GATES = (
    Gate(
        "G1",
        ("Formulas stated and match data used", "Nêu công thức và dùng số liệu trận đấu"),
        _formulas_and_data,
    ),
    Gate("G2", ("Counters for the top five", "Xét khắc chế cho năm tướng đầu bảng"), _counters),
    Gate(
        "G3",
        ("Sources dated and deltas given", "Nguồn có ngày và có so sánh giữa hai bản"),
        _dates_and_deltas,
    ),
    Gate(
        "G4",
        ("The verdict rests on tier 1 or 2 evidence", "Kết luận dựa trên nguồn hạng 1 hoặc 2"),
        _sound_verdict,
    ),
)
