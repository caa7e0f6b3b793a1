"""The real server, on loopback addresses only: TLS, restarts, and many boards at once."""

import hashlib
import http.client
import os
import re
import socket
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from urllib.parse import urlencode, urlsplit

import pytest

from audit.errors import AuditError
from audit.web.addresses import reach_of
from audit.web.certificates import own_certificate
from tests.web.room import live


def fetch(url, *, trust=None, cookie="", fields=None, host=None):
    parts = urlsplit(url)
    if trust:
        context = ssl.create_default_context(cafile=trust)
        connection = http.client.HTTPSConnection(parts.netloc, context=context, timeout=10)
    else:
        connection = http.client.HTTPConnection(parts.netloc, timeout=10)
    headers = {"Cookie": cookie, "Content-Type": "application/x-www-form-urlencoded"}
    with closing(connection):
        method, body = ("POST", urlencode(fields, doseq=True)) if fields else ("GET", None)
        connection.request(method, f"{parts.path}?{parts.query}", body, headers | (host or {}))
        response = connection.getresponse()
        response.text = response.read().decode()
    return response


@contextmanager
def process(path, *options):
    """Yield what `audit serve` printed, and then kill it without warning."""
    run = [sys.executable, "-m", "audit", "--db", path, "serve", *options]
    with subprocess.Popen(run, stdout=subprocess.PIPE, text=True) as server:
        try:
            printed = ""
            while "Ctrl-C" not in printed:
                printed += server.stdout.readline() or pytest.fail(f"It ended with: {printed}")
            yield printed
        finally:
            server.kill()


@pytest.mark.parametrize(
    ("host", "loopback"),
    [
        ("127.0.0.1", True),
        ("127.0.0.2", True),
        ("LocalHost", True),
        ("0.0.0.0", False),
        ("0", False),
        ("192.0.2.7", False),
        ("localhost.example", False),
        ("127.0.0.1.example", False),
    ],
)
def test_anything_but_loopback_counts_as_a_network(host, loopback):
    assert reach_of(host).loopback is loopback


def test_on_every_address_it_prints_one_that_other_devices_can_use():
    own = ["127.0.0.1", "169.254.3.4", "192.0.2.7"]
    assert reach_of("0.0.0.0", (), own).url(8400, tls=True) == "https://192.0.2.7:8400"
    assert reach_of("0.0.0.0", ["Count.example"], own).names[:2] == ("count.example", "192.0.2.7")
    assert reach_of("192.0.2.7", (), own).names == ("192.0.2.7",)


@pytest.mark.parametrize("host", ["", "::1", "127.0.0.1:80", "http://localhost", "*"])
def test_what_is_no_address_is_refused(host):
    with pytest.raises(AuditError, match="not an IPv4 address or a host name"):
        reach_of(host)


def test_a_server_that_others_can_reach_always_uses_tls(tmp_path, monkeypatch):
    from audit.web.addresses import Reach

    monkeypatch.setattr("audit.web.server.reach_of", lambda *_: Reach(("127.0.0.2",), False))
    with live(tmp_path / "audit.db", host="127.0.0.2") as running:
        assert running.url == running.site.shared_url
        assert fetch(running.link, trust=tmp_path / "audit.db.tls.pem").status == 303


def test_tls_with_the_fingerprint_that_was_printed(tmp_path):
    pem = tmp_path / "audit.db.tls.pem"
    with process(tmp_path / "audit.db", "--tls", "--host", "127.0.0.2", "--port", "0") as printed:
        link = re.search(r"https://\S+key=\w+", printed)[0]
        address = ("127.0.0.2", urlsplit(link).port)
        with socket.create_connection(address):  # A device that says nothing holds nobody up.
            response = fetch(link, trust=pem)
        served = ssl.PEM_cert_to_DER_cert(ssl.get_server_certificate(address))
        assert "https://" in fetch(link).text
        assert fetch(link, trust=pem, host={"Host": "other.example"}).status == 400
    assert re.match(r"__Host-audit-\d+=\w+;.* Secure;", response.getheader("Set-Cookie"))
    assert hashlib.sha256(served).digest().hex(" ").upper() in printed
    assert os.name == "nt" or pem.stat().st_mode & 0o077 == 0
    assert not (tmp_path / "audit.db").exists()


@pytest.mark.parametrize("tls", [False, True])
def test_connections_that_say_nothing_take_no_thread(tmp_path, monkeypatch, tls):
    monkeypatch.setattr("audit.web.server._THREADS", 2)
    trust = tmp_path / "audit.db.tls.pem" if tls else None
    with live(tmp_path / "audit.db", tls=tls) as running, ExitStack() as held:
        address = ("127.0.0.1", urlsplit(running.url).port)
        silent = [held.enter_context(socket.create_connection(address, 10)) for _ in range(70)]
        for each in silent[:3] if tls else ():  # As a browser's spare ones, these shake hands.
            context = ssl.create_default_context(cafile=trust)
            held.enter_context(context.wrap_socket(each, server_hostname=address[0]))
        assert fetch(f"{running.url}/", trust=trust).status == 200


def test_a_made_certificate_is_kept_while_it_fits_and_a_given_one_is_used(tmp_path):
    pem = tmp_path / "given.pem"
    first = own_certificate(pem, ["127.0.0.2"])
    assert own_certificate(pem, ["127.0.0.2"]) == first != own_certificate(pem, ["127.0.0.1"])
    with live(tmp_path / "audit.db", certificate=pem) as running:
        assert fetch(f"{running.url}/", trust=pem).status == 200
    assert list(tmp_path.iterdir()) == [pem]


def test_what_stops_it_starting_is_said_plainly(tmp_path):
    def refusal(path=tmp_path / "audit.db", **options):
        with pytest.raises(AuditError) as raised, live(path, **options):
            pass
        return str(raised.value)

    (junk := tmp_path / "junk").write_text("no audit, and no certificate" * 50)
    assert "not an audit file" in refusal(junk)
    assert "PEM form" in refusal(certificate=junk)
    assert "--cert" in refusal(key=junk)
    assert "folder" in refusal(tmp_path / "absent" / "audit.db")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in refusal(port=taken.getsockname()[1])


def test_a_killed_server_loses_no_saved_reading_and_no_open_form(room):
    member, (draw, other, *_) = room.member(1, 1), room.draws(1)
    forms = [member.ballot(each).fill("Save", "Ash") for each in (draw, other)]

    def save(printed, url, fields):
        base = re.search(r"http://\S+", printed)[0]
        cookie = f"audit-{urlsplit(base).port}={member.client.get_cookie('audit-80').value}"
        return fetch(base + url, cookie=cookie, fields=fields).status

    with process(room.path, "--port", "0") as printed:
        assert save(printed, *forms[0]) == 303
        port = re.search(r":(\d+)/", printed)[1]
        left_open = socket.create_connection(("127.0.0.1", int(port)))
    with left_open, process(room.path, "--port", port) as printed:
        assert [save(printed, *form) for form in forms] == [303, 303]
    with process(room.path, "--port", "0", "--sign-out") as printed:
        assert save(printed, *forms[0]) == 403
    assert [event.data.draw for event in room.kinds("reading")] == [draw, other]


def test_forms_that_arrive_together_are_each_saved_once(room):
    forms = [
        (member.client.get_cookie("audit-80").value, *member.ballot(draw).fill("Save", "Birch"))
        for board in (1, 2)
        for *members, draws in [room.board(board)]
        for member in members
        for draw in draws
    ]
    with live(room.path) as running, ThreadPoolExecutor(24) as pool:

        def send(form):
            cookie = f"audit-{urlsplit(running.url).port}={form[0]}"
            return fetch(running.url + form[1], cookie=cookie, fields=form[2]).status

        assert set(pool.map(send, sorted(forms * 3, key=lambda form: form[1]))) == {303}
    assert len(room.kinds("reading")) == 24
    assert room.home().text.count("To sign off") == 2
