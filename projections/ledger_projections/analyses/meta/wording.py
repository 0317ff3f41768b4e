"""What reports call the inputs and verdicts of the `meta` analysis."""

from ledger_projections.analyses.builtin import Wording

STRONG, CONDITIONAL = "Strong Meta Plan", "Conditional (meta shifting)"

WORDING = Wording(
    input_names={
        "heroes": ("the heroes' records", "thành tích của các tướng"),
        "before": ("the earlier patch", "số liệu bản trước"),
        "matchups": ("matchups", "số liệu đối đầu"),
        "builds": ("builds", "lối lên đồ"),
    },
    verdicts_in_vietnamese={STRONG: "Kế hoạch meta vững", CONDITIONAL: "Có điều kiện, meta đang thay đổi"},
)
