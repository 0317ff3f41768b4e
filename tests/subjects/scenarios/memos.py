from tests.matches_support import memo
from tests.subjects.scenarios import write

WRITES = [
    write("memos.ratify", memo()),
    write("memos.ratify", memo(title="Sooner", supersedes="memo-01", parameters={"ladder": {"k_start": 9}})),
]
