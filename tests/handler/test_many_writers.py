import json
import subprocess
import sys

from tests.support import decision

WRITER = """
import json, sys
from ledger import Ledger
with Ledger.open() as book:
    payload = json.loads(sys.stdin.read())
    for n in range(25):
        print(book.submit({**payload, "dialectical_synthesis": f"number {n}"}).decision_id)
"""


def test_16_processes_get_400_gapless_ids_in_400_commits(book, here):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER], cwd=here.path, **pipes) for _ in range(16)]
    for number, writer in enumerate(writers):
        with writer.stdin:
            writer.stdin.write(json.dumps(decision(recommendation=f"START player {number}")))
    issued = []
    for writer in writers:
        with writer:
            issued += writer.stdout.read().split()
    assert sorted(issued) == sorted(f"2026-05-04-lineup-{n:02}" for n in range(1, 401))
    assert here.git("rev-list", "--count", "HEAD", "--", "events") == "400"
    assert here.git("status", "--porcelain") == ""
    assert book.rebuild(check=True).ok
