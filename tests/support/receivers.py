"""A webhook's receiver and a mail server, on loopback."""

import email
import email.policy
import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Thread
from types import SimpleNamespace

TOKEN = "t0ken-in-the-address"


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        got = SimpleNamespace(path=self.path, headers=self.headers, raw=body, json=json.loads(body))
        self.server.received.append(got)
        with suppress(OSError):
            if callable(self.server.reply):
                return self.server.reply(self.wfile)
            status, text = self.server.reply
            self.send_response(status)
            self.send_header("Location", f"{self.server.url}/elsewhere")
            self.end_headers()
            self.wfile.write(text.encode())
        return None

    def log_message(self, *args):
        pass


class _Mail(StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        to = []
        for line in self.rfile:
            word, reply = line[:4].upper(), b"250 ok"
            if word == b"RCPT":
                to.append(line.decode().partition("<")[2].partition(">")[0])
            elif word == b"DATA":
                self.wfile.write(b"354 go on\r\n")
                data = b"".join(iter(self.rfile.readline, b".\r\n"))
                reply = self.server.reply
                if reply.startswith(b"250"):
                    mail = email.message_from_bytes(data, policy=email.policy.default)
                    self.server.received.append((to, mail))
            elif word == b"QUIT":
                reply = b"221 bye"
            self.wfile.write(reply + b"\r\n")


@contextmanager
def _running(server, reply):
    server.received, server.reply, server.port = [], reply, server.server_address[1]
    Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    with server:
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def hook_receiver():
    """`reply` is a status and a text, or a function that writes the whole reply."""
    with _running(ThreadingHTTPServer(("127.0.0.1", 0), _Hook), (200, "ok")) as server:
        server.url = f"http://127.0.0.1:{server.port}/hook?access_token={TOKEN}"
        yield server


def mail_server():
    return _running(ThreadingTCPServer(("127.0.0.1", 0), _Mail), b"250 taken")
