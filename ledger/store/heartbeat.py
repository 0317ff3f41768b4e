"""Shows that a long check is still at work, so that whoever is pushing does not give up on it."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_BEAT_SECONDS = 1
_LEAST_WORK_SECONDS = 0.001


@contextmanager
def heartbeat(title: str) -> Iterator[None]:
    """Writes to stderr in the form of git's progress. Work that is stuck uses no processor, and is silent."""
    finished = threading.Event()
    beating = threading.Thread(target=_beat, args=(title, finished), daemon=True)
    beating.start()
    try:
        yield
    finally:
        finished.set()
        beating.join()


def _beat(title: str, finished: threading.Event) -> None:
    start, worked_seconds, line = time.monotonic(), _work_seconds(), ""
    # Whoever was listening may have gone.
    with suppress(OSError):
        while not finished.wait(_BEAT_SECONDS):
            before, worked_seconds = worked_seconds, _work_seconds()
            if worked_seconds - before > _LEAST_WORK_SECONDS:
                line = f"{title}: {time.monotonic() - start:.0f} s"
                os.write(2, f"{line}\r".encode())
        if line:
            os.write(2, f"{line}, done.\n".encode())


def _work_seconds() -> float:
    """The processor time of all threads but this one."""
    return time.process_time() - time.thread_time()
