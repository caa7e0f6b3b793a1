"""Long names and large numbers, in each kind of audit, keep every column on a phone's screen."""

import audit
from audit.workflow import sign_ins
from audit.workflow.audit_file import AuditFile
from tests.browser import PHONE, overflows
from tests.contests import build
from tests.web.driving import TABLES_CUT_OFF, keys, press, shoot, sit
from tests.web.room import Room
from tests.web.test_script import LONG_NAMES

ASH, BIRCH, CEDAR = LONG_NAMES


def fits(page, name):
    shoot(page, f"long-{name}")
    assert (overflows(page), page.evaluate(TABLES_CUT_OFF)) == (False, []), name


def read_and_look(device, server, kind, *pressed):
    """Two members differ on a ballot, and the administrator settles it."""
    room = Room(server.site.path)
    room.draw(1)
    slips = sign_ins.issue_to_boards(AuditFile(room.path), 1, 1, [1])[1]
    for slip, name, key in zip(slips, (ASH, BIRCH), pressed, strict=True):
        member = sit(device, server, slip, name, viewport=PHONE)
        press(member, "Start")
        fits(member, f"{kind}-ballot")
        keys(member, key, "Enter")
        fits(member, f"{kind}-list")
    admin = device(server.link, viewport=PHONE)
    fits(admin, f"{kind}-progress")
    room.admin.open("/sets/1/draws/1").press("Save", BIRCH, reason="The canvass board looked")
    for path in ("sets/1", "sets/1/contests/1", "log", "observers"):
        admin.goto(f"{server.url}/{path}")
        fits(admin, f"{kind}-{path.replace('/', '-')}")


def test_sorted_bundles(device, server):
    reported = {ASH: 9_000_000, BIRCH: 400_000}
    audit.create_audit(
        server.site.path, reported=reported, ballots=9_400_000, sorted=True, bundles=200_000
    )
    read_and_look(device, server, "bundles", "1", "2")


def test_a_ranked_contest(device, server):
    build.start(server.site.path, build.ranked({ASH: 800, f"{BIRCH}>{ASH}": 150, CEDAR: 50}))
    read_and_look(device, server, "ranked", "c", "d")


def test_a_party_list(device, server):
    build.start(
        server.site.path, build.party_list({ASH: 600_000, BIRCH: 290_000, CEDAR: 70_000}, 5)
    )
    read_and_look(device, server, "list", "1", "2")
