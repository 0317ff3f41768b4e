"""Reads a report as a browser would, and fills a ledger with text that looks like markup."""

import json
import re
from html.parser import HTMLParser

from tests.matches_support import PLAYERS, csv_file, memo, recording, row
from tests.support import calibration, decision

MARKUP = """</script><script>document.title="ran"</script><img src=x onerror=alert(1)> '"\\ {{7*7}} [a](b)"""


def files_in(folder):
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


class Html(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.elements, self._texts = [], []
        self.feed(file.read_text(encoding="utf-8"))
        self.text = " ".join(" ".join(self._texts).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        self._texts.append(data)

    def links(self):
        return [found[name] for _, found in self.elements for name in ("href", "src") if name in found]


def data_in(file):
    literal = re.fullmatch(
        r"ledgerData\('[\w-]+', JSON.parse\('(.*)'\)\);\n", file.read_text(encoding="utf-8")
    )
    return json.loads(re.sub(r"\\(.)", r"\1", literal[1]))


def listing(site, name):
    columns = {
        f: [values[p] for p in picks] for f, (values, picks) in data_in(site / f"data/{name}.js").items()
    }
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def accept_any_words(book):
    (book.path / "ledger.yaml").write_text("format: 1\n")


def rule_a_batch(book, **changes):
    """A league whose one unclear game a batch settles; gives the batch's receipt."""
    book.memos.ratify(memo(status="ratified", parameters={"batch": {"min_trust_pairs": 0}}, **changes))
    book.matches.import_identities({"players": PLAYERS})
    book.matches.import_recordings([recording()])
    book.matches.import_sheet(csv_file(row()), "club")
    return book.matches.adjudicate_batch()


def fill_with_markup(book):
    accept_any_words(book)
    agent = "../a&b 'agent'"
    book.submit(decision(recommendation=MARKUP, emitted_by=agent, confidence=0.9, signals_in=MARKUP))
    book.submit(calibration(outcome="did not happen", variant_that_was_right="critic", lesson=MARKUP))
    batch = rule_a_batch(book, title=MARKUP, rationale=f"{MARKUP}\n<br>second line")
    book.matches.import_identities({"players": {"a": [MARKUP, "Ada"]}})
    book.undo(batch.commit, reason=MARKUP)
    book.matches.adjudicate("m1", "team1", note=MARKUP)
    gate = {"name": "signal", "statistic": "pearson", "x": "a", "y": "b", "at_least": 0.3}
    book.studies.register({"id": "walks", "question": MARKUP, "gates": [gate]})
