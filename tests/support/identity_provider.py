"""An OpenID Connect provider on loopback, which signs in whoever the test says."""

import base64
import hashlib
import json
import secrets
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, CLIENT_SECRET = "console", "the-client-secret-7f3a"
_KEY = rsa.generate_private_key(public_exponent=65537, key_size=2048)


class IdentityProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.claims, self.token_claims, self.challenges = {}, {}, {}

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    @property
    def variables(self):
        return {
            "SKILL_CONSOLE_OIDC_ISSUER": self.url,
            "SKILL_CONSOLE_OIDC_CLIENT_ID": CLIENT_ID,
            "SKILL_CONSOLE_OIDC_CLIENT_SECRET": CLIENT_SECRET,
        }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, provider = urlsplit(self.path), self.server
        if url.path == "/authorize":
            asked, code = dict(parse_qsl(url.query)), secrets.token_urlsafe()
            provider.challenges[code] = asked["code_challenge"]
            answer = {"code": code} if provider.claims else {"error": "access_denied"}
            back = f"{asked['redirect_uri']}?{urlencode(answer | {'state': asked['state']})}"
            return self._send(302, {}, Location=back)
        key = jwt.algorithms.RSAAlgorithm.to_jwk(_KEY.public_key(), as_dict=True)
        pages = {
            "/.well-known/openid-configuration": {
                "issuer": provider.url,
                "authorization_endpoint": f"{provider.url}/authorize",
                "token_endpoint": f"{provider.url}/token",
                "userinfo_endpoint": f"{provider.url}/userinfo",
                "jwks_uri": f"{provider.url}/keys",
            },
            "/keys": {"keys": [key | {"kid": "k1", "alg": "RS256"}]},
            "/userinfo": provider.claims,
        }
        return self._send(200, pages[url.path])

    def do_POST(self):
        provider = self.server
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        proof = hashlib.sha256(sent["code_verifier"].encode()).digest()
        challenge = base64.urlsafe_b64encode(proof).decode().rstrip("=")
        expected = (CLIENT_SECRET, provider.challenges.pop(sent["code"], None))
        if (sent["client_secret"], challenge) != expected:
            return self._send(400, {"error": "invalid_grant"})
        times = {"iat": int(time.time()), "exp": int(time.time()) + 300}
        claims = provider.claims | {"iss": provider.url, "aud": CLIENT_ID} | times
        token = jwt.encode(claims | provider.token_claims, _KEY, "RS256", {"kid": "k1"})
        return self._send(200, {"access_token": "at", "token_type": "Bearer", "id_token": token})

    def _send(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *words):
        pass
