"""A majority's audit from the screens alone."""

import csv
import io
import re

import pytest

from audit.findings.majority import MajorityFigures
from audit.workflow.verifying import verify_file
from tests.in_memory import verify_files
from tests.majority.parliaments import SEATS, as_sorted, results
from tests.office import SEEDS
from tests.web import driving
from tests.web.counties import State
from tests.web.room import Person, upload
from tests.web.test_access import observer

MAJORITY, NUMBERED = "whether a party won", "had numbered its bundles"


class Country(State):
    def offer(self, content=None, **typed):
        form, sent = self.admin.open("/set-up"), upload(content or results().encode())
        return form.press("Read the files", MAJORITY, results=sent, **typed)

    def start(self):
        parties = self.offer(left="sorted", bundles=50)
        return parties.press("Go on", "Ash").press("Start the audit", "has 7 seats")

    def home(self):
        return self.admin.open("/")

    def fix(self, size=""):
        return self.home().follow("Plan round").press("Fix the size", another=size)

    def draw(self, size="", seed=None):
        dice = self.fix(size)
        seed = seed or SEEDS[len(self.audit.parliament.rounds)]
        return dice.press("Draw the ballots", NUMBERED, seed=seed)

    @property
    def drawn(self):
        return [seat.name for seat in self.audit.parliament.rounds[-1].parts]

    def rows(self):
        return list(csv.DictReader(io.StringIO(self.home().follow("As CSV").html.lstrip("\ufeff"))))

    def enter(self, rows, read=as_sorted):
        form = self.home().follow("Upload a filled-in")
        return form.press("Enter these", sheet=upload(filled_in(rows, read)))

    def correct_seed(self, seed):
        entry = self.home().follow("See the seed").follow("mistyped")
        return entry.press(
            "Save the correction", "No ballot has", seed=seed, reason="A typing slip"
        )


def filled_in(rows, read=as_sorted):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(row | {"Vote": read(row)} for row in rows)
    return text.getvalue().encode()


def seated(country, administrator):
    members = []
    for place, slip in enumerate(administrator.open("/").press("Print the boards").passphrases, 1):
        members.append(Person(country))
        members[-1].sign_in(slip).press("Go to", **{f"name_{place}": f"Member {place}"})
    return members


def read_on_screen(country, seat):
    rows = [row for row in country.rows() if row["Area"] == seat]
    members = seated(country, country.invite(seat))
    for member in members:
        for row in rows:
            member.read(row["Draw"], as_sorted(row).replace("blank", "No mark"))
    return [member.sign() for member in members][-1]


@pytest.fixture
def unset(tmp_path):
    return Country(tmp_path / "audit.db")


@pytest.fixture
def country(unset):
    unset.start()
    return unset


def test_the_set_up_offers_the_parties_and_shows_the_majority(unset):
    parties = unset.offer()
    assert "Ash 5 seats Birch 1 seat Cedar 1 seat" in parties.text
    check = (parties := parties.press("Go on")).press("Go on", "Ash")
    assert "Tick at least one party" in parties.text
    assert "Ash won at least 4 of the 7 seats" in check.text
    assert "sets of ballots" not in check.text
    assert "Tick the box" in check.press("Start the audit").text
    assert not unset.path.exists()


def test_a_party_with_too_few_seats_can_be_given_a_partner_or_a_lower_number(unset):
    refused = unset.offer().press("Go on", "Birch")
    assert "Birch won 1 of the 7 seats, and 4 are needed" in refused.text
    check = refused.press("Check again", "Cedar", needed=2)
    assert "Birch and Cedar together won at least 2 of the 7" in check.text
    check.press("Start the audit", "has 7 seats")
    assert [seat.name for seat in unset.audit.parliament.seats] == ["Hill", "Vale"]


def test_the_list_of_contests_offers_a_majority_instead(unset):
    contests = unset.upload(results().encode(), None)
    parties = contests.press("Go on", MAJORITY)
    assert "Whose majority is it?" in parties.text
    assert "Tick at least" not in parties.text


def test_a_majority_without_results_is_refused(unset):
    page = unset.admin.open("/set-up").press("Read the files", MAJORITY, reported="A=5\nB=3")
    assert "A majority needs the results of every seat" in page.text


def test_it_asks_which_labour_is_meant_and_whether_the_totals_are_verified(unset):
    rows = ["Constituency,Candidate,Party name,Party abbreviation,Votes,Rejected"]
    for seat in SEATS:
        party = "Labour and Co-operative" if seat == "Vale" else "Labour"
        rows += [f"{seat},Ash,{party},Lab,600,10", f"{seat},Birch,Green,Green,400,10"]
    parties = unset.offer("\n".join(rows).encode(), left="sorted", bundles=50)
    refused = parties.press("Go on", "Labour 6 seats").press("Go on", "All 7 seats")
    assert "if in every seat it agrees" in refused.text
    assert "Go to “Ballots”" not in refused.text
    check = refused.press("Check again", "agree with the verification")
    assert "6 as Labour and 1 as Labour and Co-operative" in check.text
    again = check.press("Take back")
    assert "Which is it?" in again.text
    assert "whether Labour won at least 4" in again.press("Check again", "Co-operative 1").text


def test_a_whole_audit_with_a_seat_that_is_first_drawn_in_round_two(country):
    country.draw(2)
    first = country.drawn
    idle = [name for name in ("North", "South", "East", "West") if name not in first]
    assert "picked none of your ballots in round 1" in country.invite(idle[0]).open("/").text
    assert idle[0] not in country.home().text
    assert "has signed off" in read_on_screen(country, first[0]).text
    if country.audit.parliament.open_round:
        assert "Your part of round 1 is entered" in country.invite(first[0]).open("/").text
        country.enter(country.rows())
    assert "needs another round" in country.home().text
    assert "Your part is finished" not in country.invite(first[0]).open("/").text

    country.draw()
    late = next(name for name in idle if name in country.drawn)
    assert "has signed off" in read_on_screen(country, late).text
    country.enter(country.rows())
    home = country.home()
    assert "Confirmed: Ash won at least 4 of the 7 seats" in home.text
    assert "No single seat is confirmed" in home.follow("Open the report").text
    assert MajorityFigures(verify_file(country.path).audit.parliament).verdict == "confirmed"
    verify_files(country.admin.evidence())
    entry = country.admin.open(f"/log/{country.kinds('ballot')[-1].number}")
    assert "Not yet confirmed" in entry.press("Void entry", void_reason="Wrong bundle").text
    country.enter(country.rows())
    assert "Confirmed: Ash" in country.home().text
    for seat in ("Harbour", late):
        own_page = country.invite(seat).open("/")
        assert "Your part is finished" in own_page.text
    report = own_page.follow("Open your report")
    assert "Not audited by itself" in report.text
    assert not re.search(r"Confirmed|Risk\b", report.text)


def test_no_page_treats_a_seat_as_an_audit_of_its_own(country):
    assert country.admin.open("/sets/1/plan").url == "/majority/plan"
    assert country.admin.open("/plan").url == "/majority/plan"
    assert country.admin.open("/set-up").url == "/majority"
    token = country.fix().fill("Draw the")[1]["csrf_token"]
    entries = len(country.audit.events)
    for url in ("/sets/1/dice", "/dice", "/sets/1/plan", "/plan", "/set-up"):
        sent = country.admin.send(url, {"csrf_token": token, "as_of": entries, "seed": SEEDS[0]})
        assert "Nothing was saved" in sent.text
    assert len(country.audit.events) == entries
    for url in ("/sets/2", "/sets/2/contests/1", "/sets/2/boards", "/sets/2/rounds/1/papers"):
        assert country.admin.open(url).url == "/areas/2"


def test_every_link_leads_to_a_page(country):
    country.draw(3)
    country.enter(country.rows(), lambda row: "blank")
    country.draw(3)
    seen, waiting = set(), ["/", "/observers"]
    while waiting:
        url = waiting.pop()
        if url in seen or re.search(r"\.(zip|db|xlsx)$|^#", url):
            continue
        seen.add(url)
        page = country.admin.open(url)
        assert page.status == 200, url
        assert "Confirmed" not in page.text, url
        waiting += [link["href"].partition("#")[0] or "#" for link in page.links]
    assert len(seen) > 40


def test_old_tabs_are_refused(country):
    plan = country.home().follow("Plan round")
    dice = country.fix(5)
    assert plan.press("Fix the size").status == 409
    assert "Round 1 cancelled" in dice.press("Cancel round", "No die").text
    country.fix(9)
    assert dice.press("Draw the ballots", NUMBERED, seed=SEEDS[0]).status == 409
    assert dice.press("Cancel round", "No die").status == 409
    current = country.audit.parliament.open_round
    assert (current.size, current.seed) == (9, None)


def test_the_dice_wait_until_the_bundles_are_numbered(country):
    assert "Number your bundles" in country.invite("North").open("/").text
    refused = country.fix().press("Draw the ballots", seed=SEEDS[0])
    assert "every seat has numbered its bundles" in refused.text
    assert country.audit.parliament.open_round.seed is None


def test_another_size_shows_its_chance_and_can_be_fixed(country):
    plan = country.home().follow("Plan round")
    assert plan.press("Show its chance", another=10**6).status == 422
    assert "fixed at 33 ballots" in plan.press("Show its chance", another=33).press("Fix the").text


def test_a_corrected_seed_moves_the_work_to_other_seats(country):
    country.draw(1)
    (first,), old_list = country.drawn, country.rows()
    administrator = country.invite(first)
    member, _ = seated(country, administrator)
    ballot = member.ballot(1)
    corrected = country.correct_seed(SEEDS[5])
    (second,) = country.drawn
    assert second != first
    assert "seed was corrected" in corrected.text
    assert f"{second}: Entry" not in corrected.text
    assert f"{first} has nothing to read" in member.open("/").text
    assert "That was not saved" in ballot.press("Save", f"Ash of {first}").text
    assert "picked none of your ballots" in administrator.open("/").text
    assert SEEDS[5] in administrator.open("/").follow("Log").text
    assert country.enter(old_list).status == 422
    assert "has signed off" in read_on_screen(country, second).text


def test_a_ruling_on_a_ballot_of_the_old_seed_is_not_saved_for_the_new_one(country):
    country.draw(60)
    before = {row["Draw"]: row["Area"] for row in country.rows()}
    last = country.audit.find_set(before["60"])
    ruling = country.admin.open(f"/sets/{last.number}/draws/60")
    country.correct_seed(SEEDS[9])
    assert {row["Draw"]: row["Area"] for row in country.rows()}["60"] == last.name
    assert ruling.press("Save the ruling", f"Ash of {last.name}", reason="Seen").status == 409
    assert not country.kinds("ballot")


def test_the_seed_stands_once_any_seat_has_an_entry(country):
    dice = country.draw()
    country.enter(country.rows()[-1:])
    assert "mistyped" not in country.admin.open(dice.url).text
    assert "Nothing in this entry can be changed" in dice.follow("mistyped").text


def test_observers_get_no_risk_or_difference_from_an_open_round(country):
    watcher = observer(country)
    country.draw()
    *early, last = country.rows()
    country.enter(early, lambda row: "blank" if row is early[0] else as_sorted(row))
    for page in (watcher.open("/"), country.home()):
        assert "No round has closed yet" in page.text
        assert "Not known yet" in page.text
        assert "differ" not in page.text
    verify_files(watcher.evidence("/observers/evidence.zip"))
    country.enter([last])
    assert re.search(r"the risk is [\d.]+%.* 1 ballot differed", watcher.open("/").text)
    assert watcher.open("/majority").status == 403


def test_a_difference_in_a_seat_with_only_a_second_round_is_read_again(country):
    country.draw(1)
    (first,) = country.drawn
    country.enter(country.rows())
    country.draw()
    rows = country.rows()
    odd = next(row for row in rows if row["Area"] != first and as_sorted(row).startswith("Ash"))
    country.enter(rows, lambda row: "blank" if row is odd else as_sorted(row))
    slip = country.home().follow(f"Draw {odd['Draw']}").press("Order a second", "will stand")
    assert "A second reading has been ordered" in country.home().text
    assert "Your part is finished" not in country.invite(first).open("/").text
    readers = Person(country)
    form = readers.sign_in(slip.passphrases[0]).follow(f"Read {odd['Area']}")
    review = form.press("Review", as_sorted(odd), name_1="Elm", name_2="Fir")
    review.press("Save")
    assert "This confirmation follows 1 correction" in country.home().text


def test_seats_are_counted_by_hand_until_the_majority_is_lost(country):
    for seat in ("Harbour", "West"):
        seats = country.home().follow("See all 5 seats")
        url = next(a["href"] for a in seats.links if a.get("aria-label") == f"Hand count: {seat}")
        home = country.admin.open(url).press("Start the hand count", "We will count")
        assert f"Enter the totals of {seat}" in home.text
        totals = SEATS[seat] | {"Ash": SEATS[seat]["Birch"], "Birch": SEATS[seat]["Ash"]}
        counts = {f"{party} of {seat}": votes for party, votes in totals.items()}
        form = country.invite(seat).open("/").follow("Enter the hand count")
        assert form.press("Save the totals", counts=counts, ballots=1010, count_3=10).status == 200
        if seat == "Harbour":
            assert "A hand count does not bear out the win in Harbour" in country.home().text
    assert "That leaves too few" in country.home().text
    assert country.admin.open("/majority/plan").url == "/majority"


def test_a_seat_that_is_too_close_to_sample_is_named(unset):
    check = unset.offer(left="sorted", bundles=50).press("Go on", "Ash", needed=5)
    home = check.press("Start the audit", "has 7 seats")
    assert "every ballot in this seat" in home.follow("Start the hand count of Harbour").text


def test_a_set_up_left_open_for_the_seats_says_that_it_is_of_a_majority(unset):
    held = ["North", "South", "East", "West", "Harbour"]
    check = unset.offer(areas="\n".join(held)).press("Go on", "Ash")
    assert "Ash won at least 4 of the 7 seats" in check.text
    check.press("Open it to the areas")
    for name in held:
        manifest = upload(f"Batch,Ballots\n{name} box,1010\n".encode())
        unset.invite(name).open("/").press("Upload", manifest=manifest)
    freeze = unset.admin.open("/preparation/freeze")
    assert "Ash won at least 4 of the 7 seats" in freeze.text
    assert "Plan round 1" in freeze.press("Freeze the set-up").text


def test_a_whole_audit_in_a_browser(server, device):
    page = device(server.link)
    driving.give(page, "Results files", results().encode())
    page.get_by_label(MAJORITY).check()
    page.get_by_label("Papers sorted into").check()
    page.get_by_label("Papers in a bundle").fill("50")
    driving.press(page, "Read the files")
    page.get_by_label("Ash 5 seats").check()
    driving.press(page, "Go on")
    driving.check(page, "majority-set-up")
    page.get_by_label("The parliament has 7 seats").check()
    for step in ("Start the audit", "Plan round 1", "Fix the size"):
        driving.press(page, step)
    page.get_by_label("Seed", exact=True).fill(SEEDS[0])
    page.get_by_label(NUMBERED).check()
    for step in ("Draw the ballots", "Go on to the seats"):
        driving.press(page, step)
    driving.check(page, "majority-progress")
    with page.expect_download() as download:
        page.get_by_role("link", name="As CSV").click()
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    driving.press(page, "Upload a filled-in")
    driving.give(page, "Filled-in pull list", filled_in(rows))
    for step in ("Enter these ballots", "See where the audit stands"):
        driving.press(page, step)
    assert driving.says(page, "Confirmed: Ash won at least 4 of the 7 seats")
    driving.press(page, "See all 5 seats")
    driving.check(page, "majority-seats")


def test_the_number_of_seats_can_be_given_when_the_results_leave_it_in_doubt(tmp_path):
    country = Country(tmp_path / "audit.db")
    content = results(SEATS | {"Lone": {"Ash": 500}}).encode()
    page = country.offer(content, left="sorted", bundles=50).press("Go on", "Ash")
    assert "whole parliament has, with “Seats in the parliament”" in page.text
    assert "has 8 seats" in page.press("Check again", total_seats=8).text
