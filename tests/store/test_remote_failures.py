"""Exit 75 is only for what a retry can mend."""

import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ledger import Ledger
from tests.store_support import Site, failure, write_program
from tests.support import Folder


class Server(BaseHTTPRequestHandler):
    """Git's own backend, but for the requests whose first line matches `server.fails`."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        sign, status = self.server.fails
        if all(word in self.requestline for word in sign.split()):
            self.wfile.write(b"HTTP/1.0 %d No\r\nWWW-Authenticate: Basic\r\n\r\n" % status)
            return
        path, _, query = self.path.partition("?")
        request = {
            "GIT_PROJECT_ROOT": str(self.server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "REMOTE_USER": "scout",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers["Content-Type"] or "",
        }
        answer = subprocess.check_output(["git", "http-backend"], input=body, env=os.environ | request)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + answer)

    do_POST = do_GET


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with HTTPServer(("127.0.0.1", 0), Server) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        server.root = tmp_path_factory.mktemp("served")
        server.remote = Site.new(server.root, "bare")
        server.url = f"http://127.0.0.1:{server.server_port}/book"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def _clone(server):
    Folder(server.root).git("clone", "book", "clone")
    return Site(server.root / "clone")


@pytest.fixture
def clone(server, _clone):
    """All tests share it, since none of their writes may leave anything behind."""
    start, server.fails = _clone.tip(), ("nothing", 0)
    _clone.git("remote", "set-url", "origin", server.url)
    yield _clone
    for hook in (_clone.git_dir / "hooks/pre-push", server.remote.git_dir / "hooks/pre-receive"):
        hook.unlink(missing_ok=True)
    assert (_clone.tip(), server.remote.tip(), _clone.changes()) == (start, start, "")


def verdict(call, *arguments, **options):
    error = failure(call, *arguments, **options)
    return error.code, error.exit_code


@pytest.mark.parametrize("requests", ["GET", "GET receive-pack", "POST receive-pack"])
@pytest.mark.parametrize(
    ("status", "wanted"),
    [(401, ("access_denied", 2)), (403, ("access_denied", 2)), (503, ("unreachable", 75))],
)
def test_only_a_passing_trouble_of_the_server_is_worth_a_retry(server, clone, requests, status, wanted):
    server.fails = requests, status
    # A hook that lets the push through is not to blame.
    write_program(clone.git_dir / "hooks/pre-push", "#!/bin/sh\necho checks passed\n")
    assert verdict(clone.write, push=True) == wanted


@pytest.mark.parametrize(
    ("requests", "status", "wanted"),
    [
        ("GET", 404, ("no_remote", 2)),
        ("GET", 429, ("unreachable", 75)),
        ("POST receive-pack", 413, ("unusable_remote", 2)),
    ],
)
def test_other_answers(server, clone, requests, status, wanted):
    server.fails = requests, status
    assert verdict(clone.write, push=True) == wanted


def test_a_wrong_password_is_not_worth_a_retry(server, clone):
    server.fails = "GET", 401
    clone.git("remote", "set-url", "origin", server.url.replace("//", "//scout:wrong@"))
    assert verdict(clone.book.sync) == ("access_denied", 2)


@pytest.mark.parametrize(("status", "wanted"), [(403, ("access_denied", 2)), (503, ("unreachable", 75))])
def test_a_failed_clone_says_the_same_and_leaves_no_folder(server, tmp_path, status, wanted):
    server.fails = "GET", status
    assert verdict(Ledger.clone, server.url, tmp_path / "clone") == wanted
    assert not (tmp_path / "clone").exists()


@pytest.mark.parametrize("hook", ["pre-push", "pre-receive"])
@pytest.mark.parametrize(
    "says", ["echo not today", "echo not today >&2", "echo fatal: not today >&2", "printf 'not today' >&2"]
)
def test_a_hook_that_refuses_is_quoted_however_it_speaks(server, clone, hook, says):
    owner = clone if hook == "pre-push" else server.remote
    write_program(owner.git_dir / "hooks" / hook, f"#!/bin/sh\n{says}\nexit 1\n")
    error = failure(clone.write, push=True)
    assert (error.code, error.exit_code, "not today" in str(error)) == ("push_refused", 1, True)


@pytest.mark.parametrize("content", ["empty", "with commits"])
def test_a_remote_in_another_object_format(clone, tmp_path, content):
    other = Folder(tmp_path)
    other.git("init", "--object-format=sha256", "--initial-branch=main")
    if content != "empty":
        other.git("commit", "--allow-empty", "-m", "Start")
    clone.git("remote", "set-url", "origin", tmp_path)
    assert verdict(clone.write, push=True) == verdict(clone.book.sync) == ("unusable_remote", 2)
