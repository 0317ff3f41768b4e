"""A remote that wants a password, served by git's own HTTP backend on a port of this test's."""

import base64
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.store_support import failure

HELPER = "!f() { echo username=scout; echo password=sesame; }; f"


class Backend(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.headers["Authorization"] != f"Basic {base64.b64encode(b'scout:sesame').decode()}":
            self.wfile.write(b"HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic\r\n\r\n")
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
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        answer = subprocess.check_output(["git", "http-backend"], input=body, env=os.environ | request)
        self.wfile.write(b"HTTP/1.0 200 OK\r\n" + answer)

    do_POST = do_GET


@pytest.fixture
def url(hub, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Backend) as server:
        server.root = hub.folder
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/{hub.remote.path.name}"
        server.shutdown()


def test_the_users_credential_helper_is_used_and_nothing_prompts(hub, url):
    site = hub.clone("clone")
    site.git("remote", "set-url", "origin", url)
    assert "terminal prompts disabled" in str(failure(site.write, push=True))
    site.git("config", "credential.helper", HELPER)
    assert site.write(push=True).commit == hub.remote.tip()
