"""Setting up in a real browser, on a desktop and on a phone."""

from audit.workflow.audit_file import AuditFile
from tests.web.driving import check, give, press, says
from tests.web.test_setting_up import SPLIT_VOTES, WITH_TOTAL
from tests.web.test_setting_up_areas import STATE, WARD_BOXES, WARDS
from tests.web.test_setting_up_comparisons import BOXES, RESULTS, records


def test_a_refusal_a_question_and_a_preview(device, server):
    admin = device(server.link)
    check(admin, "set-up-first")
    give(admin, "Results files", SPLIT_VOTES)
    give(admin, "Manifests", WITH_TOTAL)
    admin.get_by_label("Risk limit").fill("2%")
    press(admin, "Read the files")
    check(admin, "set-up-question")
    admin.get_by_label("What it holds: Machine").select_option("votes")
    admin.get_by_label("What it holds: Hand").select_option("votes")
    press(admin, "Go on")
    assert says(admin, "row 4")
    check(admin, "set-up-refused")
    give(admin, "Replace with another: Manifests.csv", BOXES)
    press(admin, "Check again")
    assert says(admin, "The risk limit is 2%")
    press(admin, "Start the audit")
    (contest,) = AuditFile(server.site.path).current().sets[0].contests.values()
    assert contest.winners == ("Birch",)


def test_records_are_offered_only_once_the_count_is_said_to_have_left_them(device, server):
    admin = device(server.link)
    assert not admin.get_by_label("Cast vote records").is_visible()
    admin.get_by_label("A record of each ballot").check()
    assert admin.get_by_label("Cast vote records").is_visible()
    give(admin, "Results files", RESULTS)
    give(admin, "Manifests", BOXES)
    give(admin, "Cast vote records", records(19))
    press(admin, "Read the files")
    check(admin, "set-up-reconciled")
    press(admin, "Start the audit")
    assert AuditFile(server.site.path).current().sets[0].compares


def test_one_of_many_contests_is_found_by_its_name(device, server):
    rows = "".join(f"Seat {n},Ash,{500 + n}\nSeat {n},Birch,300\n" for n in range(100, 140))
    admin = device(server.link)
    give(admin, "Results files", f"Contest,Candidate,Votes\n{rows}".encode())
    give(admin, "Manifests", BOXES)
    press(admin, "Read the files")
    admin.get_by_label("Find a contest").fill("seat 123")
    admin.get_by_label("Find a contest").press("Enter")
    admin.get_by_role("button", name="Tick all shown").click()
    assert says(admin, "Targets: 1.")
    check(admin, "set-up-contests")
    press(admin, "Go on")
    press(admin, "Start the audit")
    assert list(AuditFile(server.site.path).current().sets[0].contests) == ["Seat 123"]


def test_wards_and_an_open_set_up(device, server):
    admin = device(server.link)
    give(admin, "Results files", WARDS)
    give(admin, "Manifests", WARD_BOXES)
    press(admin, "Read the files")
    admin.get_by_role("button", name="Tick all shown").click()
    press(admin, "Go on")
    check(admin, "set-up-wards")
    press(admin, "Begin afresh")
    give(admin, "Results files", STATE)
    admin.get_by_text("Several counties or wards").click()
    admin.get_by_label("List of areas").fill("North\nSouth")
    admin.get_by_text("Several seats, a share needed").click()
    admin.get_by_label("There may be a runoff").select_option("yes")
    check(admin, "set-up-unfolded")
    press(admin, "Read the files")
    check(admin, "set-up-open")
    press(admin, "Open it to the areas")
    assert list(AuditFile(server.site.path).current().preparation.late) == ["North", "South"]
