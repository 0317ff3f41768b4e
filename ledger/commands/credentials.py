"""Recognises evident credentials, since what is committed is permanent."""

import re
from collections.abc import Iterator
from typing import Any

from ledger.errors import Problem, Refused

# Shapes that almost nothing else has. This is a safety net, not a secret scanner.
_CREDENTIAL = re.compile(
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[^-]*(?:-----END [A-Z ]{0,40}-----)?"
    r"|\b(?:A[KS]IA[0-9A-Z]{16}\b"
    r"|gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,}|glpat-[\w-]{20,}"
    r"|xox[abeprs]-[0-9][\w-]{10,}"
    r"|sk-(?:ant-|proj-)[\w-]{20,}|sk-[A-Za-z0-9]{32,}|[sr]k_live_[A-Za-z0-9]{16,}"
    r"|AIza[\w-]{35}|hf_[A-Za-z0-9]{30,}|npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,}|RGAPI-[0-9a-f-]{36}"
    r"|eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]{8,}"
    r"|Bearer (?=[A-Za-z._~+/-]{0,200}[0-9])[\w.~+/-]{24,}=*)"
    r"|(?<=://)[^\s/:@]{1,100}:[^\s/@]{3,200}(?=@)"
)


def redact(text: str) -> str:
    return _CREDENTIAL.sub("[redacted]", text)


def refuse_credentials(value: Any, field: str = "") -> None:
    """Refuse plain values that hold a credential anywhere, without echoing it."""
    for place, text in _texts(value, field):
        if found := _CREDENTIAL.search(text):
            hint = "remove it, and name where the secret is kept instead"
            reason = "holds what looks like a credential, and the ledger is permanent"
            raise Refused("credential_found", Problem(reason, redact(place), found[0][:4] + "…", hint))


def _texts(value: Any, field: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        if len(value) > 8:
            yield field, value
    elif isinstance(value, dict):
        for name, item in value.items():
            if len(name) > 19:
                yield field, name
            yield from _texts(item, f"{field}.{name}" if field else name)
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from _texts(item, f"{field}.{index}")
