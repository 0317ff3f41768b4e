from tests.matches_support import PLAYERS, csv_file, recording, row
from tests.subjects.scenarios import write

WRITES = [
    write("matches.import_identities", {"players": PLAYERS}),
    write("matches.alias", "Adeline", "a"),
    write("matches.import_recordings", [recording("known", "01T20:00:00", winner=1), recording()]),
    write("matches.import_sheet", csv_file(row(date="5.1.26"), row(date="5.3.26")), "club"),
    write("matches.adjudicate", "m1", "team2", note="seen"),
]
