"""A loopback stand-in for the five kinds of sign-in provider, and a web server that uses it.

    site.provider.reply = {"sub": "1", "email": "a@example.com", "email_verified": True}

`reply` is what the provider says of the next person who allows it, in that provider's own shape.
"""

import base64
import contextlib
import hashlib
import html
import json
import re
import secrets
import sys
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import httpx
import jwt
from django.conf import settings

from config.launcher.processes import Process, Program, stop
from tests.support.waiting import PATIENCE, eventually, free_port

CLIENT = {"CLIENT_ID": "gyojeong", "CLIENT_SECRET": "a secret for tests"}
TRUSTED_DOMAIN = "hanbit.example"


def claims(email, **more):
    return {
        "sub": secrets.token_hex(8),
        "name": "김하늘",
        "email": email,
        "email_verified": True,
    } | more


def kakao(email, **more):
    account = {"email": email, "is_email_verified": True, "is_email_valid": True} | more
    return {
        "id": secrets.randbits(40),
        "kakao_account": account | {"profile": {"nickname": "김하늘"}},
    }


def naver(email):
    return {
        "response": {
            "id": secrets.token_hex(8),
            "name": "김하늘",
            "email": email,
            "birthyear": "2014",
        }
    }


def microsoft(email):
    return {"id": secrets.token_hex(8), "displayName": "김하늘", "mail": email}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, sent = self.server, urlsplit(self.path)
        if sent.path in provider.down:
            self._send(503, "text/html", "<h1>점검 중</h1>")
        elif sent.path == "/.well-known/openid-configuration":
            names = {"authorization": "authorize", "token": "token", "userinfo": "me"}
            found = {f"{name}_endpoint": f"{provider.url}/{path}" for name, path in names.items()}
            self._json(found | {"issuer": provider.url, "jwks_uri": f"{provider.url}/keys"})
        elif sent.path == "/authorize":
            self._ask(dict(parse_qsl(sent.query)))
        elif sent.path == "/me":
            self._json(provider.grants[self.headers["Authorization"].removeprefix("Bearer ")][1])
        else:
            self._send(404, "text/plain", "")

    def _ask(self, asked):
        code = secrets.token_hex(8)
        self.server.grants[code] = (asked, self.server.reply)
        links = [
            f'<a href="{html.escape(asked["redirect_uri"] + "?" + urlencode(outcome))}">{label}</a>'
            for label, outcome in (
                ("Allow", {"code": code, "state": asked["state"]}),
                ("Deny", {"error": "access_denied", "state": asked["state"]}),
            )
        ]
        self._send(200, "text/html", " ".join(links))

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked, reply = self.server.grants[sent["code"]]
        hashed = hashlib.sha256(sent.get("code_verifier", "").encode()).digest()
        challenge = base64.urlsafe_b64encode(hashed).decode().rstrip("=")
        is_ours = sent["client_secret"] == CLIENT["CLIENT_SECRET"]
        if self.path in self.server.down or not is_ours:
            return self._send(503, "text/html", "<h1>점검 중</h1>")
        assert asked.get("code_challenge", challenge) == challenge
        claims = {"iss": self.server.url, "aud": sent["client_id"], "exp": int(time.time()) + 600}
        id_token = jwt.encode(reply | claims, secrets.token_hex(32))
        self._json({"access_token": sent["code"], "id_token": id_token})

    def _json(self, data):
        self._send(200, "application/json", json.dumps(data))

    def _send(self, status, content_type, text):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


class IdentityProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        # To a browser this is another site than 127.0.0.1, as a real provider is.
        self.url = f"http://localhost:{self.server_port}"
        self.reply, self.grants, self.down = {}, {}, set()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()


@dataclass(frozen=True)
class SignInSite:
    url: str
    provider: IdentityProvider

    def come_by(self, name, reply, client, process="login"):
        """Take Django's test client through a provider, as a browser with its cookies would go."""
        self.provider.reply = reply
        cookies = {name: morsel.value for name, morsel in client.cookies.items()}
        cookies[settings.CSRF_COOKIE_NAME] = token = secrets.token_hex(16)
        form = {"provider": name, "process": process, "csrfmiddlewaretoken": token}
        with httpx.Client(trust_env=False, timeout=PATIENCE) as browser:
            for cookie in cookies.items():
                browser.cookies.set(*cookie, domain="127.0.0.1")
            leaving = browser.post(f"{self.url}/provider", data=form)
            asking = browser.get(leaving.headers["Refresh"].partition("url=")[2])
            browser.get(html.unescape(re.search(r'href="(.*?)">Allow', asking.text)[1]))
            client.cookies.load(dict(browser.cookies))
        return client


@contextlib.contextmanager
def sign_in_site(stack):
    """A web server of its own, as providers are chosen when a process starts."""
    port, provider = free_port(), IdentityProvider()
    clients = {
        f"GYOJEONG_{name}_{part}": value
        for name in ("GOOGLE", "MICROSOFT", "KAKAO", "NAVER", "OIDC_HANBIT")
        for part, value in CLIENT.items()
    }
    chosen = {
        "GYOJEONG_OIDC_PROVIDERS": "hanbit",
        "GYOJEONG_OIDC_HANBIT_URL": provider.url,
        "GYOJEONG_OIDC_HANBIT_NAME": "한빛대학교",
        "GYOJEONG_OIDC_HANBIT_DOMAINS": TRUSTED_DOMAIN,
        "no_proxy": "*",
    }
    command = [sys.executable, "-m", __name__, str(port), provider.url]
    server = Process(stack.home, Program("sign-in", command, stack.environment | clients | chosen))
    site = SignInSite(f"http://127.0.0.1:{port}", provider)

    def is_up():
        assert server.running, server.failure()
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(f"{site.url}/healthz", trust_env=False).is_success

    try:
        eventually(is_up)
        yield site
    finally:
        stop([server])
        provider.shutdown()
        provider.server_close()


def _serve(port, provider):
    """The product as it is, but for the addresses of the four providers that allauth has built in."""
    import uvicorn

    from config.asgi import application

    for name in ("google", "microsoft", "kakao", "naver"):
        views = sys.modules[f"allauth.socialaccount.providers.{name}.views"]
        (adapter,) = [
            one for one in views.OAuth2Adapter.__subclasses__() if one.__module__ == views.__name__
        ]
        adapter.authorize_url = f"{provider}/authorize"
        adapter.access_token_url = f"{provider}/token"
        adapter.profile_url = adapter.identity_url = f"{provider}/me"
        views.ID_TOKEN_ISSUER = provider
    uvicorn.run(application, port=int(port), lifespan="off", timeout_graceful_shutdown=2)


if __name__ == "__main__":
    _serve(*sys.argv[1:])
