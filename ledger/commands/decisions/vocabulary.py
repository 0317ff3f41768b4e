"""Checks a decision against the vocabulary in `ledger.yaml`."""

import re
from collections.abc import Iterator, Sequence

from ledger.commands.decisions.requests import AppendRequest
from ledger.commands.rules import Vocabulary
from ledger.errors import Problem, did_you_mean

_AMOUNT = r"[0-9]+(?:[.,][0-9]+)*"


def problems_with(request: AppendRequest, vocabulary: Vocabulary) -> Iterator[Problem]:
    for field, allowed in (("decision_type", vocabulary.decision_types), ("emitted_by", vocabulary.agents)):
        value = getattr(request, field)
        if allowed is not None and value not in allowed:
            hint = did_you_mean(value, allowed) or "the vocabulary is in ledger.yaml"
            yield Problem(f"must be one of {', '.join(allowed)}", field, value, hint)
    verbs, said = vocabulary.verbs, request.recommendation
    if verbs is not None and not _starts_with_one_of(said, verbs):
        near = did_you_mean(said.split()[0], verbs) or did_you_mean(" ".join(said.split()[:2]), verbs)
        yield Problem(f"must start with one of {', '.join(verbs)}, in capitals", "recommendation", said, near)
    exempt = vocabulary.types_without_variants
    if request.variants is None and exempt is not None and request.decision_type not in exempt:
        reason = f"may be 'n/a' only for {' and '.join(exempt)}" if exempt else "may not be 'n/a'"
        yield Problem(reason, "variants", "n/a", "give the `advocate` and the `critic`")


def _starts_with_one_of(text: str, verbs: Sequence[str]) -> bool:
    patterns = (re.escape(verb).replace("<amount>", _AMOUNT) for verb in verbs)
    return bool(re.match(rf"(?:{'|'.join(patterns)})(?!\w)", text))
