"""Whole audits in a real browser, and every page checked for access by all."""

import csv
import json
import subprocess
import sys

import pytest

from tests.browser import violations
from tests.in_memory import verify_files
from tests.web.driving import check, give, keys, press, print_papers, says, shoot, sign, sit
from tests.web.room import MANIFEST, SEED, TWO_CONTESTS, unzipped

TYPE_AT_ONCE = """(keys) => keys.forEach((key) =>
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true})))"""
IS_BEFORE_THE_FOCUS = """(target) => Boolean(
    document.activeElement.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_PRECEDING)"""
KEYS = {"No/Against": "1", "Yes/For": "2", "Undervote": "b"}


def command(path, *words):
    run = [sys.executable, "-m", "audit", "--db", path, *words]
    return subprocess.run(run, check=True, capture_output=True, text=True).stdout


def test_hinsdale_from_upload_to_report(device, server, data, tmp_path):
    folder = data / "manifests/colorado-2018"
    with (folder / "HinsdalePullList.csv").open() as published:
        paper = {
            (row["batch_label"], row["which_ballot_in_batch"]): KEYS[row["marked"]]
            for row in csv.DictReader(published)
        }
    admin = device(server.link)
    give(admin, "Results files", b"Contest,Choice,Votes\nIssue 4A,Yes,362\nIssue 4A,No,193\n")
    admin.get_by_label("Manifests").set_input_files(folder / "HinsdaleBallotManifest.csv")
    admin.get_by_label("Name of the audit").fill("Hinsdale County, November 2018")
    admin.get_by_label("Risk limit").fill("9%")
    press(admin, "Read the files")
    assert says(admin, "1,178 ballots in 24 batches")
    press(admin, "Start the audit")
    press(admin, "Plan round 1")
    shoot(admin, "hinsdale-plan")
    admin.get_by_label("Another size").fill("108")
    press(admin, "Fix the size")
    admin.keyboard.type(SEED)
    admin.get_by_label("Boards").fill("2")
    press(admin, "Draw the ballots")
    press(admin, "Go on to the boards")
    slips = print_papers(admin).locator(".passphrase").all_inner_texts()
    members = [
        sit(device, server, slip, f"Board {i // 2 + 1} member {i % 2 + 1}")
        for i, slip in enumerate(slips)
    ]

    def key_for(page):
        return paper[tuple(page.title().removeprefix("Batch ").split(" ·")[0].split(", position "))]

    def read_on(page, wrongly=()):
        while "/ballots/" in page.url:
            draw = int(page.url.split("?")[0].rpartition("/")[2])
            keys(page, "a" if draw in wrongly else key_for(page), "Enter")

    # Both members of board 1 misread draw 1, and the second misreads draw 3 as well.
    for member, slips_on in zip(members, ((1,), (1, 3), (), ()), strict=True):
        press(member, "Start")
        if member is members[0]:
            for _ in range(4):
                keys(member, key_for(member), "Enter")
            member.keyboard.press(key_for(member))
            shoot(member, "hinsdale-ballot")
            member.keyboard.press(key_for(member))
        read_on(member, slips_on)
        if member is members[1]:
            assert says(member, "Your readings differ on 1 ballot")
            admin.reload()
            assert says(admin, "Back with the board")
            shoot(admin, "hinsdale-progress")
            for each in members[:2]:
                each.reload()
                press(each, "Read again")
                read_on(each, slips_on[:1])
    for member in members[:2]:
        sign(member)

    press(admin, "Log")
    admin.get_by_label("Find a ballot").fill("1")
    press(admin, "Find")
    with admin.expect_navigation():
        admin.locator("a.entry").first.click()
    press(admin, "Correct draw 1")
    admin.locator(f"[data-key='{paper['7', '17']}']").check()
    admin.get_by_label("Reason").fill("The board read the wrong side of the card")
    press(admin, "Save the correction")
    assert says(admin, "Not yet confirmed")
    for member in members[2:]:
        sign(member)
    admin.get_by_text("the risk is 4.89%, within the limit of 9%").wait_for()  # By itself.
    shoot(admin, "hinsdale-verdict")

    with admin.expect_download() as download:
        admin.get_by_role("link", name="Download the evidence").click()
    verified = verify_files(unzipped(download.value.path().read_bytes()))
    press(admin, "Open the report")
    assert says(admin, "Confirmed: Yes wins")
    assert says(admin, "The board read the wrong side of the card")
    assert says(admin, "Board 2 member 1 and Board 2 member 2")
    assert violations(admin) == []

    other = tmp_path / "by-command.db"
    reported = ["--reported", "Yes=362", "--reported", "No=193", "--risk-limit", "9%"]
    command(other, "init", *reported, "--manifest", folder / "HinsdaleBallotManifest.csv")
    command(other, "draw", "--size", "108")
    command(other, "draw", "--seed", SEED)
    status = json.loads(command(other, "record", "Yes=33", "No=19", "blank=56", "--json"))
    assert verified.figures[0].risk == status["contests"][0]["risk"]
    assert verified.figures[0].risk == pytest.approx(0.04882, abs=5e-6)
    kinds = [event.kind for event in verified.audit.events]
    assert [kinds.count(kind) for kind in ("reading", "ballot", "correction")] == [218, 108, 1]


def test_every_page_passes_axe_and_fits_a_phone(device, server):
    def visit(page, *paths):
        for path in paths:
            page.goto(server.url + path)
            check(page, path.strip("/").replace("/", "-").replace("?", "-"))

    visit(device(server.url), "/sign-in?key=wrong", "/nowhere")
    admin = device(server.link)
    check(admin, "upload")
    give(admin, "Results files", TWO_CONTESTS)
    give(admin, "Manifests", MANIFEST.replace(b"Ballots", b"Alpha,Beta").replace(b"00", b"00,7"))
    press(admin, "Read the files")
    check(admin, "contests")
    admin.get_by_label("Target: Mayor").check()
    admin.get_by_label("Observed: Levy").check()
    press(admin, "Go on")
    check(admin, "column")
    admin.get_by_role("radio", name="Alpha").check()
    press(admin, "Go on")
    check(admin, "understood")
    press(admin, "Start the audit")
    visit(admin, "/sets/1/plan?size=3")
    press(admin, "Fix the size")
    admin.keyboard.type(SEED)
    check(admin, "dice")
    press(admin, "Draw the ballots")
    check(admin, "seeded")
    visit(admin, "/log/3", "/sets/1/boards", "/sets/1/pull-list", "/sets/1/contests/1/tally")
    admin.goto(server.url)
    papers = print_papers(admin)
    check(papers, "papers")
    first, second = papers.locator(".passphrase").all_inner_texts()

    board = sit(device, server, first, "Ash")
    board.goto(f"{server.url}/sign-in?key={second}")
    check(board, "members")
    board.get_by_label("Name of member 2").fill("Birch")
    press(board, "Go to the ballots")
    press(board, "Start")
    keys(board, "1", "Enter", "1", "Enter")
    board.keyboard.press("Enter")
    assert says(board, "Tick what the ballot shows")
    board.keyboard.type("n1b12")  # Each of the first three clears the one before.
    assert board.locator(":checked").count() == 2
    assert says(board, "it is an overvote")
    check(board, "ballot")
    keys(board, "ArrowDown", "1", "Enter")
    check(board, "differed")
    visit(admin, "/sets/1/draws/1")
    admin.goto(server.url)
    check(admin, "progress")
    press(board, "Read again")
    # The first key of the next ballot comes before that ballot's page does.
    with board.expect_navigation():
        board.evaluate(TYPE_AT_ONCE, ["2", "Enter", "2", "Enter", "1"])
    board.keyboard.type("1")
    assert says(board, "were not kept") and board.locator(":checked").count() == 0
    board.keyboard.press("Escape")
    for _ in range(5):
        keys(board, "2", "Enter", "2", "Enter")
    check(board, "review")
    sign(board)
    check(board, "signed")
    visit(admin, "/sets/1", "/sets/1/contests/1", "/sets/1/contests/1/hand-count", "/log?all")
    admin.goto(f"{server.url}/settings")
    press(admin, "observers’ page on")
    check(admin, "settings")
    check(device(f"{server.url}/sign-in?key={admin.inner_text('.passphrase')}"), "observers")
    visit(admin, "/report")


@pytest.mark.parametrize(
    ("browser", "script"),
    [("chromium", True), ("chromium", False), ("firefox", True)],
    indirect=["browser"],
)
def test_an_audit_by_keyboard_alone(device, server, script):
    def tab_to(page, target):
        page.bring_to_front()  # In Firefox, only the window in front has a focus.
        key = "Shift+Tab" if target.first.evaluate(IS_BEFORE_THE_FOCUS) else "Tab"
        for _ in range(40):
            if target.and_(page.locator(":focus")).count():
                return
            page.keyboard.press(key)
        pytest.fail(f"Tab never reaches {target}")

    def enter(page, name):
        controls = page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name))
        tab_to(page, controls)
        keys(page, "Enter")

    def type_in(page, label, text):
        tab_to(page, page.get_by_label(label, exact=text != " "))
        page.keyboard.type(text)

    admin = device(server.link, java_script_enabled=script)
    type_in(admin, "Reported totals", "Ash = 900\nBirch = 50")
    type_in(admin, "Ballots", "1000")
    for name in ("Read the files", "Start the audit", "Plan round 1"):
        enter(admin, name)
    type_in(admin, "Another size", "2")
    enter(admin, "Show its chance")
    enter(admin, "Fix the size")
    type_in(admin, "Seed", SEED)
    enter(admin, "Draw the ballots")
    enter(admin, "Go on to the boards")
    tab_to(admin, admin.get_by_role("button", name="Print the boards"))
    with admin.context.expect_page() as opened:
        admin.keyboard.press("Enter")
    opened.value.wait_for_load_state()
    slips = opened.value.locator(".passphrase").all_inner_texts()

    members = [device(server.url, java_script_enabled=script) for _ in slips]
    for number, (member, slip) in enumerate(zip(members, slips, strict=True), 1):
        type_in(member, "Passphrase", slip)
        enter(member, "Sign in")
        type_in(member, f"Name of member {number}", f"Member {number}")
        enter(member, "Go to the ballots")
        enter(member, "Start")
        for _ in range(2):
            type_in(member, "Ash", " ")
            enter(member, "Save and go on")
        member.go_back()
        assert says(member, "Already read")
        assert member.locator(":checked").count() == 0
        enter(member, "All ballots")
    for member in members:
        member.reload()
        type_in(member, "have checked", " ")
        enter(member, "Sign off")
    admin.reload()
    assert says(admin, "After 2 of 1,000 ballots")
