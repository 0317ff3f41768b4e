"""What the pages' scripts read. These are scripts too, since a page opened from a file may not load JSON."""

import json
from collections.abc import Iterable, Mapping
from typing import Any


def data_file(name: str, value: Any) -> tuple[str, str]:
    # Parsing a string is several times quicker than running the same as an object literal.
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    literal = text.replace("\\", "\\\\").replace("'", "\\'")
    return f"data/{name}.js", f"ledgerData('{name}', JSON.parse('{literal}'));\n"


def listing(name: str, rows: Iterable[Mapping[str, Any]]) -> tuple[str, str]:
    """Stored by column, with each distinct value once: most columns have few."""
    columns: dict[str, tuple[dict[Any, int], list[int]]] = {}
    for row in rows:
        for field, value in row.items():
            distinct, picks = columns.get(field) or columns.setdefault(field, ({}, []))
            picks.append(distinct.setdefault(value, len(distinct)))
    return data_file(name, {field: [list(distinct), picks] for field, (distinct, picks) in columns.items()})


def index(stamp: str, paths: Iterable[str]) -> tuple[str, str]:
    """Never taken from a browser's cache. It tells a stale page, and a missing file from a failed one."""
    names = sorted(path[5:-3] for path in paths if path.startswith("data/"))
    return data_file("index", {"stamp": stamp, "names": names})
