"""Treats text as Unicode 14 does, on every Python.

What counts as a letter, and how it folds or normalises, follows the Python in use. Format 1 is fixed to
Unicode 14, that of Python 3.11. So a character that was added later is swapped for one that is still
unassigned while the text is worked on.
"""

import unicodedata
from bisect import bisect
from collections.abc import Callable

_IS_NATIVE = unicodedata.unidata_version == "14.0.0"
_EMPTY_PLANES = range(0x40000, 0xE0000)


def apply(change: Callable[[str], str], text: str) -> str:
    """What `change(text)` gives under Unicode 14."""
    if _IS_NATIVE or text.isascii() or not (stand_ins := _stand_ins(text)):
        return change(text)
    originals = {stand_in: code for code, stand_in in stand_ins.items()}
    return change(text.translate(stand_ins)).translate(originals)


def masked(text: str) -> str:
    """The text with its later characters swapped, for a caller that only tests them or drops them."""
    return text if _IS_NATIVE or text.isascii() else text.translate(_stand_ins(text))


def casefold(text: str) -> str:
    return apply(str.casefold, text)


def is_assigned(char: str) -> bool:
    from ledger_events.unicode14_table import BOUNDS

    return bisect(BOUNDS, ord(char)) % 2 == 1


def _stand_ins(text: str) -> dict[int, int]:
    present = set(text)
    known_here = (char for char in present if not char.isascii() and unicodedata.category(char) != "Cn")
    later = sorted(ord(char) for char in known_here if not is_assigned(char))
    free = (code for code in _EMPTY_PLANES if chr(code) not in present)
    return dict(zip(later, free, strict=False))
