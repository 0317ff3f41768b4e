"""What reports call the input, verdicts and JSON keys of the `fairness` analysis."""

from ledger_projections.analyses.builtin import Wording

# For a league whose games can be judged, but not how it is run.
NO_CONCERN, CONCERN = "No concern in the games", "Concern in the games"

WORDING = Wording(
    input_names={"tournament": ("the tournament's description", "bản mô tả giải đấu")},
    verdicts_in_vietnamese={
        "Fair": "Công bằng",
        "Fair with conditions": "Công bằng có điều kiện",
        "Unfair": "Không công bằng",
        NO_CONCERN: "Các trận không có gì đáng ngại",
        CONCERN: "Các trận có điều đáng ngại",
    },
    json_aliases={"timestamp": "generated_at", "quality_gates": "gates", "disclosure": "limitations"},
)
