"""Which dimensions of fairness a run is about, and which signals bear on each."""

from collections.abc import Iterable, Sequence

from ledger_projections.analyses.brief import Brief
from ledger_projections.analyses.fairness.signals import Signal
from ledger_projections.analyses.language import terms

ALL = "all"
_WORDS = {
    "format": "format|seeding|seed|bracket|home advantage|home field|home side|home team|side advantage"
    "|side choice|first side|thể thức|hạt giống|sân nhà",
    "integrity": "integrity|cheating|cheat|referee|refereeing|officiating|officials|betting|match fixing"
    "|liêm chính|trọng tài|gian lận|cá cược",
    "rules": "rules|tiebreakers|penalties|factions|luật",
    "disputes": "disputes|appeals|rulings|tranh chấp|kháng nghị|phán quyết",
    "incentives": "incentives|prizes|payouts|giải thưởng|tiền thưởng|động lực",
    "inclusion": "inclusion|inclusive|entry fee|code of conduct|hòa nhập|lệ phí",
    "accessibility": "accessibility|accessible|disabled|disability|tiếp cận|khuyết tật",
}
_SIGNALS = {
    "format": ("side", "home", "winner_first"),
    "integrity": ("upsets", "ruled", "participant_rulings"),
    "rules": ("faction",),
    "disputes": ("ruled", "participant_rulings"),
}
# With one of these, a dimension is only an example.
_EVERYTHING = "overall|including|everything|especially|as a whole|tổng thể|kể cả"


def _mentions(text: str, phrases: str) -> bool:
    words = f" {' '.join(terms(text))} "
    return any(f" {' '.join(terms(phrase))} " in words for phrase in phrases.split("|"))


def named_in(text: str) -> tuple[str, ...]:
    return tuple(name for name, phrases in _WORDS.items() if _mentions(text, phrases))


def asked_for(brief: Brief) -> tuple[str, ...]:
    """Empty for a question about all of them."""
    if chosen := brief.options.get("dimension"):
        return named_in(chosen)
    return () if _mentions(brief.query, _EVERYTHING) else named_in(brief.query)


def has_signals(dimensions: Sequence[str]) -> bool:
    return not dimensions or any(name in _SIGNALS for name in dimensions)


def bearing_on(dimensions: Sequence[str], signals: Iterable[Signal]) -> list[Signal]:
    kinds = {kind for name in dimensions for kind in _SIGNALS.get(name, ())}
    return [signal for signal in signals if not dimensions or signal.kind in kinds]
