"""The rating models. Each is imported only when it is used, since two of them need numpy."""

from pkgutil import resolve_name

from ledger_events.memos import LadderParameters, ModelName
from ledger_projections.matches.models.base import RatingModel

_CLASSES: dict[ModelName, str] = {
    "elo": "elo:Elo",
    "skill": "skill:Skill",
    "bradley-terry": "bradley_terry:BradleyTerry",
}
MODEL_NAMES = tuple(_CLASSES)


def new_model(rules: LadderParameters) -> RatingModel:
    model: RatingModel = resolve_name(f"{__name__}.{_CLASSES[rules.model]}")(rules)
    return model
