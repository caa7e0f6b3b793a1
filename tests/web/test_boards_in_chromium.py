"""An area's one list, and the grid for rankings, in a real browser."""

from audit.workflow import sign_ins
from audit.workflow.audit_file import AuditFile
from tests.browser import PHONE
from tests.contests import build
from tests.web.counties import counties
from tests.web.driving import check, keys, press, says, sign, sit
from tests.web.room import SEED, Room


def seats(device, server, path, board, **second):
    slips = sign_ins.issue_to_boards(AuditFile(path), 1, 1, [board])[board]
    members = sit(device, server, slips[0], "Oak"), sit(device, server, slips[1], "Yew", **second)
    for member in members:
        press(member, "Start")
    return members


def test_a_board_keys_one_list_for_two_sets(tmp_path, device, server):
    room = counties(tmp_path)
    for number, size in ((1, 40), (2, 18)):
        room.admin.open(f"/sets/{number}/plan").press("Fix the size", size=size)
    room.admin.open("/dice").press("Draw the", seed=SEED, boards_per_area=6)
    twin = next(each for each in room.errands("North") if len(each.draws) == 2)
    errands = [each for each in room.errands("North") if each.pull.board == twin.pull.board]
    members = seats(device, server, room.path, twin.pull.board)
    for errand in errands:
        if errand.pull == twin.pull:
            check(members[0], "area-ballot")
        for member in members:
            keys(member, *["1", "Enter"] * len(errand.draws))
    members[0].reload()
    check(members[0], "area-review")
    for member in members:
        sign(member)
    assert says(members[1], "Signed by Oak and Yew")
    assert len(room.kinds("ballot")) == sum(len(each.draws) for each in errands)


def test_twenty_candidates_are_ranked_by_keys_and_by_touch(tmp_path, device, server):
    names = [f"Candidate {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]
    build.start(tmp_path / "audit.db", build.ranked(dict.fromkeys(names, 1) | {names[0]: 80}))
    room = Room(tmp_path / "audit.db")
    room.draw(1)
    typist, toucher = seats(device, server, room.path, 1, viewport=PHONE, has_touch=True)
    typist.keyboard.type("21")  # Digits alone tick nothing.
    typist.keyboard.press("Enter")
    assert says(typist, "Tick what the ballot shows")
    typist.keyboard.type("cd")
    typist.keyboard.press("Backspace")
    typist.keyboard.type("3e3,c0")
    typist.keyboard.press("ArrowRight")
    typist.keyboard.type("d")
    shown = "1. Candidate A, 2. skipped, 3. Candidate C + Candidate T, 4. Candidate A, 5. skipped"
    shown = shown.replace(". ", ".\N{NO-BREAK SPACE}")
    assert says(typist, shown)
    check(typist, "grid")
    keys(typist, "Enter")

    toucher.get_by_text("Later ranks").tap()
    for letter, rank in (("A", 1), ("C", 3), ("T", 3), ("A", 4), ("B", 11)):
        toucher.get_by_label(f"Candidate {letter}, rank {rank}", exact=True).tap()
    press(toucher, "Save and go on")
    assert says(toucher, "Review and sign off")
    assert says(toucher, shown)
    check(toucher, "grid-review")
