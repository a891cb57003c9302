"""The network between an agent and its console, on loopback, which a test can break."""

import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

# For `Link.fault` to return: the connection is closed with no answer.
DOWN = "down"


class Link(ThreadingHTTPServer):
    """`fault` sees the method, path and body, and may return `DOWN` or (status, body)."""

    def __init__(self, console_url):
        super().__init__(("127.0.0.1", 0), _Forwarder)
        self.target, self.url = urlsplit(console_url).netloc, f"http://127.0.0.1:{self.server_port}"
        self.answered = []
        self.mend()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def cut(self, answer=DOWN):
        self.fault = lambda method, path, body: answer

    def mend(self):
        self.cut(None)


class _Forwarder(BaseHTTPRequestHandler):
    def forward(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = self.server.fault(self.command, self.path, body)
        if fault == DOWN:
            return
        status, content, headers = (*fault, []) if fault else self._ask(body)
        self.server.answered.append((self.command, self.path, status))
        self.send_response(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = forward

    def _ask(self, body):
        connection = HTTPConnection(self.server.target)
        try:
            connection.request(self.command, self.path, body or None, dict(self.headers))
            reply = connection.getresponse()
            return reply.status, reply.read(), reply.getheaders()
        finally:
            connection.close()

    def log_message(self, *args):
        """Silent."""
