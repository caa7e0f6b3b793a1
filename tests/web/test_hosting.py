"""Several servers on one audit, behind a reverse proxy."""

import re
import time
from types import SimpleNamespace

import psycopg
import pytest

from audit.errors import AuditError
from audit.storage.locations import location_of
from audit.web.addresses import public_address
from audit.web.app import create_app
from audit.web.site import Site
from audit.workflow import sign_ins
from audit.workflow.audit_file import AuditFile
from audit.workflow.boards import change_settings
from benchmarks import hosting
from tests.database_office import SECRET
from tests.web.room import Person, Room, live
from tests.web.test_server import fetch


@pytest.fixture(params=["sqlite", "postgresql"])
def empty(request, tmp_path):
    if request.param == "sqlite":
        return Room(tmp_path / "audit.db")
    return Room(location_of(request.getfixturevalue("database")))


def second_server(room):
    site = Site(room.path)
    return SimpleNamespace(site=site, app=create_app(site, hosts=["localhost"], port=80))


def test_the_newest_link_and_every_sign_in_hold_at_each_server(room):
    other = second_server(room)
    admin = Person(other)
    assert admin.open(f"/sign-in?key={room.key}").status == 200
    newest = other.site.new_link_key()
    assert Person(room).open(f"/sign-in?key={room.key}").status == 403
    assert Person(room).open(f"/sign-in?key={newest}").status == 200
    room.admin.open("/settings").press("Replace the link", "every browser")
    assert admin.open("/log").status == 403
    assert admin.open(f"/sign-in?key={newest}").status == 403


def test_guesses_at_each_server_count_together_for_a_minute(room, monkeypatch):
    servers, now = [room, second_server(room)], int(time.time())
    monkeypatch.setattr(sign_ins, "_now", lambda: now)
    guesses = [Person(servers[n % 2]).open(f"/sign-in?key={n}").status for n in range(12)]
    assert guesses == [403] * 10 + [429] * 2
    now += sign_ins.GUESS_SECONDS
    assert Person(room).sign_in(room.slips[0]).status == 200


def test_guesses_are_limited_before_there_is_an_audit(empty):
    guesses = [Person(empty).open(f"/sign-in?key={n}").status for n in range(11)]
    assert guesses == [403] * 10 + [429]


def test_a_form_that_another_server_overtakes_is_not_saved_over_its_entry(room, monkeypatch):
    form = room.admin.open("/settings").fill("page on")

    def overtaken(file, **settings):
        for on in (True, False):
            change_settings(AuditFile(room.path), observers=on)
        change_settings(file, **settings)

    monkeypatch.setattr("audit.web.settings.change_settings", overtaken)
    assert room.admin.send(*form).status == 409
    assert not room.audit.room.observers


@pytest.mark.parametrize("empty", ["postgresql"], indirect=True)
def test_a_board_is_not_told_that_nothing_was_saved_when_it_was(room, monkeypatch, caplog):
    member, commit = room.member(1, 1), psycopg.Connection.commit
    form = member.ballot(room.draws(1)[0]).fill("Save", "Ash")

    def unanswered(connection):
        commit(connection)
        if connection.read_only is False:
            raise psycopg.OperationalError("server closed the connection unexpectedly")

    with monkeypatch.context() as patch:
        patch.setattr(psycopg.Connection, "commit", unanswered)
        page = member.send(*form)
    assert page.status == 503 and "whether it was saved" in page.text
    assert not re.search("Nothing was|Not saved|postgresql", page.html)
    assert "may or may not" in caplog.text and SECRET not in caplog.text
    assert member.send(*form).status == 200
    assert len(room.kinds("reading")) == 1


@pytest.mark.parametrize(("proxy", "status"), [(None, 429), ("https://Count.example", 403)])
def test_forwarded_addresses_are_trusted_only_behind_a_proxy(tmp_path, proxy, status):
    def guess(address):
        return fetch(f"{running.url}/sign-in?key=x", host={"X-Forwarded-For": address}).status

    with live(tmp_path / "audit.db", proxy=proxy) as running:
        # Only the last address is the proxy's word. A browser can write the others.
        assert [guess(f"192.0.2.{n}, 192.0.2.99") for n in range(11)] == [403] * 10 + [429]
        assert guess("192.0.2.100") == status


def test_behind_a_proxy_the_link_and_the_cookie_are_for_its_address(tmp_path):
    with live(tmp_path / "audit.db", proxy="https://count.example") as running:
        assert running.link.startswith("https://count.example/sign-in?key=")
        passed_on = running.link.replace("https://count.example", running.url)
        response = fetch(passed_on, host={"X-Forwarded-Host": "count.example"})
        assert re.match(r"__Host-audit-443=\w+;.* Secure;", response.getheader("Set-Cookie"))
        assert fetch(passed_on, host={"X-Forwarded-Host": "other.example"}).status == 400


@pytest.mark.parametrize("url", ["count.example", "http://count.example", "https://a.example/b"])
def test_a_proxy_has_tls_and_a_host_name_of_its_own(url):
    with pytest.raises(AuditError, match="address of a proxy"):
        public_address(url)


def test_nothing_is_lost_or_doubled_while_servers_and_the_database_are_killed(cluster, database):
    found = hosting.measure(cluster, database, hosting.SMALL)
    assert (found.kept, found.doubled) == (hosting.SMALL.sample, 0)
    assert found.resent
