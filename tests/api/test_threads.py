from concurrent.futures import ThreadPoolExecutor

from ledger import Ledger
from tests.support import calibration, decision


def test_threads_share_one_ledger_and_race_a_second(book, here):
    def work(number):
        mine = rival if number % 3 == 0 else book
        # Every request is sent by two threads.
        reply = mine.submit(decision(recommendation=f"START player {number // 2}"))
        mine.submit(calibration(reply.decision_id))
        assert mine.audit.show(reply.decision_id).details.outcome == "happened"
        assert reply.event_id in {event.id for event in mine.events()}
        assert mine.agents.brief("mlb-lineup-optimizer").verified > 0
        return reply

    with Ledger.open(book.path) as rival, ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(work, range(32)))
    appended = sorted(reply.decision_id for reply in replies if reply.status == "appended")
    assert appended == [f"2026-05-04-lineup-{n:02}" for n in range(1, 17)]
    assert [reply.event_id for reply in replies[::2]] == [reply.event_id for reply in replies[1::2]]
    assert book.decisions.scoreboard().agents[0].total == 16
    assert book.verify().ok
    assert here.git("status", "--porcelain") == ""
