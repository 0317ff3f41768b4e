"""What reports call the input, verdicts and JSON keys of the `fairness` analysis."""

from ledger_projections.analyses.builtin import Wording

WORDING = Wording(
    input_names={"tournament": ("the tournament's description", "bản mô tả giải đấu")},
    verdicts_in_vietnamese={
        "Fair": "Công bằng",
        "Fair with conditions": "Công bằng có điều kiện",
        "Unfair": "Không công bằng",
    },
    json_aliases={"timestamp": "generated_at", "quality_gates": "gates", "disclosure": "limitations"},
)
