"""Writes the table of what Unicode 14 assigns. It needs Python 3.11, and the table never changes."""

import sys
import textwrap
import unicodedata

from tests.support import PROJECT

TABLE = PROJECT / "events/ledger_events/unicode14_table.py"

_TEMPLATE = '''\
"""Generated from Python 3.11's `unicodedata` by `python -m tests.unicode14_table`. Do not edit."""

# Each pair is the first code point of a run that Unicode 14 assigns, and the first one after the run.
# fmt: off
BOUNDS = (
{}
)
# fmt: on
'''


def source():
    assert unicodedata.unidata_version == "14.0.0", "run this on Python 3.11"
    bounds = []
    for code in range(sys.maxunicode + 1):
        if (unicodedata.category(chr(code)) != "Cn") != len(bounds) % 2:
            bounds.append(f"0x{code:X},")
    return _TEMPLATE.format(textwrap.indent(textwrap.fill(" ".join(bounds), 106), "    "))


if __name__ == "__main__":
    TABLE.write_text(source(), encoding="utf-8")
