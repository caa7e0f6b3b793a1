"""Every route against every role, and the defences round them."""

import logging
import re
import sqlite3
import time
from contextlib import closing

import pytest

from audit.ledger.chain import fingerprint
from audit.storage import sqlite
from audit.web import access
from audit.workflow import sign_ins
from tests.comparing import elections
from tests.in_memory import verify_files
from tests.web.room import Person, Room, compared, upload

VISITOR, OBSERVER, BOARD, ADMIN = "visitor", "observer", "board", "administrator"
AGAIN, AREA = "second-readers", "area-administrator"
ROLES = VISITOR, OBSERVER, BOARD, AGAIN, ADMIN
# A route that is missing here fails the test below.
RULES = {
    "/": (AREA, *ROLES),
    "/assets/<name>": (AREA, *ROLES),
    "/sign-in": (AREA, *ROLES),
    "/sign-out": (AREA, *ROLES),
    "/board": (BOARD,),
    "/board/members": (BOARD,),
    "/board/ballots/<int:draw>": (BOARD,),
    "/second-reading": (AGAIN,),
    "/second-reading/<int:draw>": (AGAIN,),
    "/observers": (OBSERVER, ADMIN),
    "/observers/areas/<int:area>": (OBSERVER, ADMIN),
    "/observers/areas/<int:area>/report": (OBSERVER, ADMIN),
    "/observers/evidence.zip": (OBSERVER, ADMIN),
    "/set-up": (ADMIN,),
    "/set-up/<key>": (ADMIN,),
    "/audit": (ADMIN,),
    "/sets/<int:number>": (ADMIN,),
    "/sets/<int:number>/plan": (ADMIN,),
    "/sets/<int:number>/dice": (ADMIN,),
    "/sets/<int:number>/boards": (ADMIN,),
    "/sets/<int:number>/pull-list": (ADMIN,),
    "/sets/<int:number>/differences/<int:draw>": (ADMIN,),
    "/sets/<int:number>/draws/<int:draw>": (ADMIN,),
    "/sets/<int:number>/rounds/<int:round_number>/papers": (ADMIN,),
    "/sets/<int:number>/rounds/<int:round_number>/pull-list.<any(csv, xlsx):suffix>": (ADMIN,),
    "/sets/<int:number>/contests/<int:place>": (ADMIN,),
    "/sets/<int:number>/contests/<int:place>/tally": (ADMIN,),
    "/sets/<int:number>/contests/<int:place>/hand-count": (ADMIN,),
    "/plan": (ADMIN,),
    "/dice": (ADMIN,),
    "/majority": (ADMIN,),
    "/majority/seats": (ADMIN,),
    "/majority/plan": (ADMIN,),
    "/majority/dice": (ADMIN,),
    "/majority/pull-list": (ADMIN,),
    "/majority/rounds/<int:round_number>/pull-lists.<any(csv, xlsx, html):suffix>": (ADMIN,),
    "/invitations": (ADMIN,),
    "/preparation": (ADMIN,),
    "/preparation/freeze": (ADMIN,),
    "/areas/<int:area>/files": (AREA, ADMIN),
    "/areas/<int:area>": (AREA, ADMIN),
    "/areas/<int:area>/boards": (AREA, ADMIN),
    "/areas/<int:area>/name": (AREA, ADMIN),
    "/areas/<int:area>/report": (AREA, ADMIN),
    "/areas/<int:area>/papers": (AREA, ADMIN),
    "/areas/<int:area>/pull-list": (AREA, ADMIN),
    "/areas/<int:area>/pull-list.<any(csv, xlsx):suffix>": (AREA, ADMIN),
    "/areas/<int:area>/sets/<int:number>/draws/<int:draw>": (AREA, ADMIN),
    "/areas/<int:area>/sets/<int:number>/contests/<int:place>/tally": (AREA, ADMIN),
    "/areas/<int:area>/sets/<int:number>/contests/<int:place>/hand-count": (AREA, ADMIN),
    "/areas/<int:area>/log": (AREA, ADMIN),
    "/areas/<int:area>/log/<int:number>": (AREA, ADMIN),
    "/log": (ADMIN,),
    "/log/<int:number>": (ADMIN,),
    "/report": (ADMIN,),
    "/report.html": (ADMIN,),
    "/evidence.zip": (ADMIN,),
    "/evidence-with-records": (ADMIN,),
    "/backup.db": (ADMIN,),
    "/settings": (ADMIN,),
    "/settings/observers": (ADMIN,),
    "/settings/administrators": (ADMIN,),
}


def observer(room):
    page = room.admin.open("/settings").press("observers’ page on")
    person = Person(room)
    person.passphrase = page.passphrases[0]
    person.sign_in(person.passphrase)
    return person


def second_reader(room):
    person = Person(room)
    person.sign_in(sign_ins.issue_to_second_readers(room.site.file, 1, 1))
    return person


def token(person):
    return person.open("/sign-in").fill("Sign in")[1]["csrf_token"]


def requests(room):
    values = {"<name>": "style.css"}
    values["<any(csv, xlsx):suffix>"] = values["<any(csv, xlsx, html):suffix>"] = "csv"
    rules = sorted(room.app.url_map.iter_rules(), key=lambda rule: rule.rule == "/sign-out")
    for rule in rules:
        values["<int:draw>"] = str(room.draws(1)[0]) if rule.rule.startswith("/board") else "1"
        for method in sorted(rule.methods):
            yield rule.rule, method, re.sub("<.*?>", lambda it: values.get(it[0], "1"), rule.rule)


def test_every_route_has_a_rule(room):
    assert {rule.rule for rule in room.app.url_map.iter_rules()} == set(RULES)


@pytest.fixture(params=["polling", "records", "batch_totals"])
def any_room(request, tmp_path):
    """A comparison is in its second round, and draw 1 of its first waits for a second reading."""
    if request.param == "polling":
        return request.getfixturevalue("room")
    room = compared(getattr(elections, request.param), tmp_path)
    room.draw(1)
    room.finish(1, "not found")
    room.home().follow("Draw 1").press("Order a second", "will stand")
    room.draw(4, seed="1234567890" * 2)
    return room


@pytest.mark.parametrize("role", ROLES)
def test_nobody_reads_or_writes_what_is_not_theirs(any_room, role):
    room = any_room
    people = {VISITOR: Person, OBSERVER: observer, AGAIN: second_reader}
    people |= {BOARD: lambda room: room.member(1, 1), ADMIN: lambda room: room.admin}
    person = people[role](room)
    fields = {"csrf_token": token(person), "as_of": 99, "sure": "on", "double-entry": "off"}
    for rule, method, url in requests(room):
        before = room.path.read_bytes()
        response = person.client.open(url, method=method, data=fields if method == "POST" else None)
        text = response.get_data().decode(errors="replace")
        assert (response.status_code == 403) == (role not in RULES[rule]), (method, url)
        if role not in RULES[rule] or method != "POST":
            assert room.path.read_bytes() == before, (method, url)
        if rule != "/assets/<name>":
            text = re.sub(r'(value|href|src)="[^"]*"', "", text)
            if role == VISITOR or role not in RULES[rule]:
                assert not re.search("Mayor|Birch|Box 1|audit.db", text), (method, url)
            if role in (BOARD, AGAIN):
                secrets = r"713|241|\b(600|35|50)\b|[Rr]isk|[Rr]eported|[Rr]ecords|ticket|said"
                assert not re.search(secrets, text), (method, url)


@pytest.mark.parametrize(
    ("any_room", "junk"),
    [("polling", junk) for junk in ("", "-1", "1", "9" * 30, "x=\0\n<é")]
    + [("records", "x=\0\n<é"), ("batch_totals", "1")],
    indirect=["any_room"],
)
def test_junk_in_every_field_is_never_a_fault(any_room, junk):
    room = any_room
    people = {"board": room.member(1, 1), "second-reading": second_reader(room)}
    key = room.upload().url
    names = "as_of seen after ballot member sign size seed boards board count-0 ballots reason note"
    names += " contest-1 name name-1 version target doubt header role reported also combinations"
    names += " another offered void-reason papers mixed count-1-0 count-1-1 cause name-2"
    pages = [(method, url) for _, method, url in requests(room) if method in ("GET", "POST")]
    for button in ("", "void", "revoke", "cancel", "start", "show", "read-again"):
        for method, url in [("POST", key), ("POST", "/log/3"), *pages[:-1]]:
            person = people.get(url.split("/")[1], room.admin)
            fields = dict.fromkeys([*names.split(), button, "saved", "before", "draw"], junk)
            if method == "POST":
                response = person.client.post(url, data=fields | {"csrf_token": token(person)})
            elif not button:
                response = person.client.get(url, query_string=fields)
            assert response.status_code < 500, url
    assert room.figures[0].verdict == "continue"


def test_a_route_outside_the_known_parts_is_refused_to_everyone(room):
    room.app._got_first_request = False
    room.app.get("/forgotten")(lambda: "secret")
    assert [who.open("/forgotten").status for who in (room.admin, Person(room))] == [403, 403]


def test_a_visitor_cannot_tell_whether_an_audit_exists(room, tmp_path):
    for url in ("/", "/sets/1", "/sets/2", "/observers", "/board", "/sign-in?key=x"):
        one, other = (Person(each).open(url) for each in (room, Room(tmp_path / "none.db")))
        assert (one.status, one.text) == (other.status, other.text)


def test_a_member_cannot_reach_another_boards_ballot_or_act_as_the_other_member(room):
    first, _, (own, *_) = room.board(1)
    foreign = room.draws(2)[0]
    url, fields = first.ballot(own).fill("Save", "Ash")
    assert first.ballot(foreign).status == 404
    assert first.send(f"/board/ballots/{foreign}", fields).status == 404
    assert first.send(url, fields | {"member": 2}).status == 403
    assert first.open(f"{url}?member=2").status == 403
    assert not room.kinds("reading")
    assert len(re.findall("/board/ballots/", first.open("/board").html)) == len(room.draws(1)) + 1


def test_a_member_cannot_sign_for_the_other(room):
    first, second, draws = room.board(1)
    for draw in draws:
        first.read(draw, "Ash"), second.read(draw, "Ash")
    url, fields = first.open("/board").fill("Sign off")
    first.send(url, fields | {"sign": [1, 2]})
    assert [event.data.member for event in room.kinds("signature")] == [1]


def test_every_form_needs_its_own_browsers_token(room):
    people = {BOARD: room.member(1, 1), AGAIN: second_reader(room), ADMIN: room.admin}
    strangers = token(Person(room))
    before = room.path.read_bytes()
    for rule, method, url in requests(room):
        person = people[RULES[rule][-1]]
        for fields in ({}, {"csrf_token": strangers}) if method == "POST" else ():
            assert "earlier sign-in" in person.send(url, fields).text, url
    assert room.path.read_bytes() == before


def test_another_host_name_is_refused(room):
    response = room.admin.client.get("/sets/1", headers={"Host": "rebound.example"})
    assert (response.status_code, "Mayor" in response.text) == (400, False)


def test_pages_carry_a_strict_policy_and_are_never_cached(room):
    for url in ("/sets/1", "/report", "/nowhere", "/evidence.zip"):
        headers = room.admin.client.get(url).headers
        assert "default-src 'none'" in headers["Content-Security-Policy"]
        assert "unsafe" not in headers["Content-Security-Policy"]
        assert (headers["Cache-Control"], headers["X-Frame-Options"]) == ("no-store", "DENY")
    cookie = room.admin.client.get_cookie("audit-80")
    assert (cookie.http_only, cookie.same_site) == (True, "Lax")


def test_uploads_are_capped_and_only_the_administrator_may_send_large_ones(room, monkeypatch):
    def send(person, url, size):
        return person.send(url, {"csrf_token": token(person), "results": upload(b"x" * size)})

    monkeypatch.setattr(access, "LARGEST_WITH_RECORDS", 2_000_000)
    assert send(room.admin, "/set-up", 2_000_001).status == 413
    assert send(room.admin, "/set-up", 600_000).status != 413
    assert send(room.member(1, 1), "/board", 600_000).status == 413
    assert send(Person(room), "/sign-in", 600_000).status == 413


def test_guessing_is_slowed_but_right_passphrases_are_not(room):
    assert all(Person(room).sign_in(room.slips[0].upper()).status == 200 for _ in range(12))
    member = room.member(1, 1)
    guesses = [Person(room).open(f"/sign-in?key=guess{n}").status for n in range(12)]
    assert guesses == [403] * 10 + [429] * 2
    assert Person(room).open(f"/sign-in?key={room.slips[0]}").status == 429
    assert member.open("/board").status == 200


def test_signing_in_changes_the_key_and_signing_out_ends_it(room):
    person, thief = Person(room), Person(room)
    form = person.open("/sign-in")
    thief.client.set_cookie("audit-80", person.client.get_cookie("audit-80").value)
    form.press("Sign in", passphrase=room.slips[0])
    assert thief.open("/board").status == 403
    thief.client.set_cookie("audit-80", person.client.get_cookie("audit-80").value)
    person.open("/board").press("Sign out")
    assert thief.open("/board").status == 403


def test_a_boards_slip_ends_the_administrators_sign_in_on_that_browser(room):
    room.admin.sign_in(room.slips[0])
    assert room.admin.open("/report").status == 403


def test_withdrawing_slips_signs_that_board_out_and_keeps_its_readings(room):
    first, other, draw = room.member(1, 1), room.member(2, 1), room.draws(1)[0]
    first.read(draw, "Ash")
    page = room.admin.open("/sets/1/boards").press("Withdraw board 1", "Sign board 1 out")
    assert [who.open("/board").status for who in (first, other)] == [403, 200]
    assert first.sign_in(room.slips[0]).status == 403
    slip = page.press("New slips for board 1").passphrases[0]
    first.sign_in(slip).press("Go to", name_1="board 1 member 1")
    assert "Already read" in first.ballot(draw).text


def test_replacing_the_link_signs_other_administrators_out(room):
    other = Person(room)
    other.open(f"/sign-in?key={room.key}")
    page = room.admin.open("/settings").press("Replace the link", "every browser")
    assert [who.open("/log").status for who in (room.admin, other)] == [200, 403]
    assert other.open(f"/sign-in?key={room.key}").status == 403
    assert other.open(re.search(r"/sign-in\?key=\w+", page.text)[0]).url == "/sets/1"


def test_a_sign_in_expires(room, monkeypatch):
    later = int(time.time()) + sign_ins.BROWSER_SECONDS + 1
    monkeypatch.setattr(sign_ins, "_now", lambda: later)
    assert room.admin.open("/log").status == 403


def test_no_secret_is_in_the_file_the_evidence_or_the_servers_log(room, caplog):
    caplog.set_level(logging.DEBUG)
    watcher, member = observer(room), room.member(1, 1)
    room.finish(2, "Birch")
    cookies = [who.client.get_cookie("audit-80").value for who in (room.admin, member, watcher)]
    kept = [room.path.read_bytes(), caplog.text.encode(), *room.admin.evidence().values()]
    for secret in (room.key, watcher.passphrase, *room.slips, *cookies):
        for spelling in (secret, secret.replace("-", "")):
            assert not any(spelling.encode() in content for content in kept)
        digest = sign_ins.digest_of(secret)
        assert not any(digest.encode() in content for content in kept[1:])
        thief = Person(room)
        thief.client.set_cookie("audit-80", digest)
        assert thief.open("/").url == "/"


def test_a_locked_file_is_explained_without_its_name_and_the_form_can_be_sent_again(
    room, monkeypatch
):
    member = room.member(1, 1)
    form = member.ballot(room.draws(1)[0]).fill("Save", "Ash")
    monkeypatch.setattr(sqlite, "WAIT_SECONDS", 0.01)
    room.restart()
    with closing(sqlite3.connect(room.path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        page = member.send(*form)
    assert (page.status, "audit.db" in page.text) == (503, False)
    assert member.send(*form).status == 200
    assert len(room.kinds("reading")) == 1


def test_observers_see_nothing_of_an_open_round_and_their_evidence_verifies(room):
    watcher = observer(room)
    room.finish(1, "Ash"), room.finish(2, "Birch")
    room.draw(9, boards=2, seed="3" * 15 + "24680")
    first, _, draws = room.board(2)
    room.board(1)
    public = room.audit
    first.read(draws[0], "Ash", note="pending")
    room.finish(1, "No mark")

    page, files = watcher.open("/observers"), watcher.evidence("/observers/evidence.zip")
    assert "Round 2 is open" in page.text
    assert fingerprint(public.sets[0].rounds[1].opening.hash) in page.text
    assert fingerprint(room.audit.head) not in page.text
    assert "blank" not in page.text
    assert verify_files(files).audit.head == public.head
    assert not any(b"pending" in content for content in files.values())

    room.finish(2, "Birch")
    assert verify_files(watcher.evidence("/observers/evidence.zip")).audit.head == room.audit.head


def test_turning_the_observers_page_off_withdraws_their_slips(room):
    watcher = observer(room)
    assert room.admin.sign_in(watcher.passphrase).url == "/observers"
    room.admin.open("/settings").press("page off", "Sign every observer out")
    assert watcher.open("/observers").status == 403
    room.admin.open("/settings").press("page on")
    assert watcher.sign_in(watcher.passphrase).status == 403
