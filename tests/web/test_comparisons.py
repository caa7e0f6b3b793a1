"""Comparison audits without JavaScript: boards, batches, differences and second readings."""

import re

import pytest

from audit.contests.marks import BatchCount
from audit.findings.planning import plan_for
from audit.numerals import show_hours
from tests.comparing import elections
from tests.in_memory import verify_files
from tests.web.room import Person, compared, unzipped

NEW_READERS = {"name_1": "Elm", "name_2": "Fir"}


@pytest.fixture
def cards(tmp_path):
    room = compared(elections.records, tmp_path)
    room.draw(3)
    return room


@pytest.fixture
def batches(tmp_path):
    room = compared(elections.batch_totals, tmp_path)
    room.draw(2)
    return room


@pytest.fixture
def misread(tmp_path):
    """A round of sorted bundles has closed, in which the board misread the first of Ash's."""
    room = compared(elections.sorted_bundles, tmp_path)
    room.admin.open("/settings").press("Turn double entry off")
    room.draw(20)
    member, pulls = room.member(1, 1), room.pulls
    room.wrong = next(iter(pulls))
    for draw, pull in pulls.items():
        (name,) = elections.sorted_paper(pull.number)["Mayor"]
        member.read(draw, "Birch" if draw == room.wrong else name)
    member.sign()
    room.admin.open("/settings").press("Turn double entry on")
    return room


def second_readers(room, draw):
    slip = room.home().follow(f"Draw {draw}").press("Order a second", "will stand")
    readers = Person(room)
    return slip, readers, readers.sign_in(slip.passphrases[0])


def test_the_plan_gives_both_chances_and_the_hours_of_the_usual_round(tmp_path):
    room = compared(elections.batch_totals, tmp_path)
    page = room.home().follow("Plan round")
    usual = plan_for(room.figures[0]).usual
    offer = page.text.partition(f" {usual.size} batches ")[2]
    assert re.match(r"[^%]+% if the count made no mistake [^%]+% if it made a few", offer)
    assert f"About {usual.ballots} ballots to count About {show_hours(usual.hours)}" in offer[:150]
    assert f"fixed at {usual.size} batches" in page.press("Fix the size").text


def test_a_comparison_offers_no_tally(cards):
    assert "tally" not in cards.home().text
    assert cards.admin.open("/sets/1/contests/1/tally").url == "/sets/1"


def test_a_ballots_form_is_the_same_whatever_its_record_says(tmp_path):
    room = compared(elections.records, tmp_path)
    room.draw(12)
    member, pulls = room.member(1, 1), room.pulls
    assert len({str(elections.recorded_paper(pull.number)) for pull in pulls.values()}) > 1
    forms = {re.search("<fieldset.*</fieldset>", member.ballot(d).html, re.S)[0] for d in pulls}
    assert len(forms) == 1
    assert " checked" not in forms.pop()


def test_the_boards_papers_give_no_total_and_list_the_stacks_as_the_screen_does(batches):
    papers = batches.admin.open("/sets/1/rounds/1/papers")
    assert not re.search(r"\b(600|400|50|35|25|15)\b", papers.text.partition("This round has")[2])
    on_screen = list(batches.member(1, 1).ballot(1).count_boxes)
    printed = dict.fromkeys(re.findall("<tr><td>([^<]*?) ?<", papers.html))
    assert [line for line in printed if line in on_screen] == on_screen


def test_the_records_of_an_open_round_are_published_only_on_the_officials_statement(cards):
    page = cards.home().follow("Evidence with the records").press("Download it")
    assert "must not be able to look up the records" in page.text
    url, fields = page.fill("Download it", "already public")
    assert not verify_files(unzipped(cards.admin.client.post(url, data=fields).data)).unrecorded
    assert verify_files(cards.admin.evidence()).unrecorded


def test_the_imprinted_id_is_checked_unless_the_ballot_is_not_found(cards):
    member, pull = cards.member(1, 1), cards.pulls[1]
    assert f"has {pull.imprinted} printed on it, and tick" in member.read(1, "Ash", "Yes").text
    assert member.read(1, "printed on it", "Ballot not found").status == 422
    assert not cards.kinds("reading")
    member.read(1, "printed on it", "Ash", "Yes"), member.read(2, "Ballot not found")
    assert len(cards.kinds("reading")) == 2


def test_observers_see_a_record_only_once_its_round_has_closed(cards):
    first, second, draws = cards.board(1)
    for draw in draws:
        for member in (first, second):
            member.read(draw, "printed on it", "Birch", "Yes")
    first.sign()

    def published():
        files = cards.admin.evidence("/observers/evidence.zip")
        return cards.admin.open("/observers").text, verify_files(files).audit.sets[0].records

    page, records = published()
    assert ("The count said" in page + cards.home().text, records) == (False, {})
    second.sign()
    page, records = published()
    assert "overstated a lead by 2 votes" in page
    assert records.keys() == {pull.number for pull in cards.pulls.values()}


@pytest.mark.parametrize(
    ("counts", "typed", "words"),
    [
        ({"Ash": 35, "Birch": 14}, {"papers": 50}, "does not add up to the 50 papers"),
        ({"Ash": 35, "Birch": 16}, {"papers": 50}, "more than the 50"),
        ({"Ash": 35, "Birch": 15}, {}, "Papers in the batch"),
        ({"Ash": 50}, {"papers": 50}, "Mayor: Give a count for Birch"),
        ({"Ash": 35, "Birch": 15}, {"papers": 50, "not_found": "on"}, "there are counts too"),
        ({"Ash": 35, "Birch": 15}, {"papers": 50, "mixed": "Crate"}, "is not a known batch"),
    ],
)
def test_a_count_that_does_not_add_up_is_refused_with_its_figures_kept(
    batches, counts, typed, words
):
    page = batches.member(1, 1).read(1, counts=counts, **typed)
    assert words in page.text
    assert page.fill("Save")[1][page.count_boxes["Ash"]] == [str(counts["Ash"])]
    assert not batches.kinds("reading")


def test_both_members_count_a_batch_and_its_papers_may_differ_from_the_manifests(batches):
    first, second, _ = batches.board(1)
    counts = {"Ash": 25, "Birch": 20, "blank": 1, "overvote": 1}
    first.read(1, counts=counts, papers=47)
    assert "47" not in second.ballot(1).text + second.open("/board").text
    assert "differ on 1 batch" in second.read(1, counts=counts | {"Ash": 26}, papers=48).text
    for member in (first, second):
        member.read(1, counts=counts, papers=47), member.read(2, "Batch not found")
    first.sign(), second.sign()
    read = batches.audit.sets[0].rounds[0]
    count = BatchCount(votes=(("Ash", 25), ("Birch", 20)), ballots=47, blank=2)
    assert [read.marks_on(draw)["Mayor"] for draw in (1, 2)] == [count, ("not-found",)]
    assert batches.figures[0].sampled == 2


def test_batches_counted_together_stay_so_in_a_correction_and_a_second_reading(batches):
    other = min({*range(1, 21)} - {pull.number for pull in batches.pulls.values()})
    counts, url = {"Ash": 60, "Birch": 37, "blank": 1, "undecided": 2}, "/sets/1/draws/1"
    form = batches.admin.open(url)
    form.press("Save", counts=counts, papers=100, mixed=f"Box {other}", reason="From paper")
    batches.admin.open(url).press("Save", counts={"Ash": 61, "Birch": 36}, reason="Recounted")
    count = batches.audit.sets[0].rounds[0].marks_on(1)["Mayor"]
    assert (dict(count.votes)["Ash"], count.blank, count.undecided) == (61, 1, 2)
    assert count.mixed_with == (other,)

    batches.admin.open("/sets/1/draws/2").press("Save", "not found", reason="Lost")
    _, readers, _ = second_readers(batches, 1)
    fields = readers.open("/second-reading/1").fill("Review")[1]
    assert {name for name, (value,) in fields.items() if value} == {"csrf_token", "mixed"}


def test_a_difference_stands_beside_its_record_and_takes_a_cause(misread):
    assert "Ash Birch The count overstated a lead by 2 votes" in misread.home().text
    form = misread.home().follow(f"Draw {misread.wrong}").fill("Save the cause", cause="Stuck")
    assert "Cause: Stuck" in misread.admin.send(*form).text
    assert misread.admin.send(*form).status == 409
    agreeing = next(draw for draw in misread.pulls if draw != misread.wrong)
    assert misread.admin.open(f"/sets/1/differences/{agreeing}").status == 404


def test_second_readers_see_neither_record_nor_reading_and_read_once(misread):
    draw = misread.wrong
    assert misread.home().follow(f"Draw {draw}").press("Order a second").status == 422
    slip, readers, listing = second_readers(misread, draw)
    form = listing.follow("Read Box")
    assert not re.search("Ash|Birch", slip.text + listing.text)
    assert (form.text.count("Ash"), form.text.count("Birch"), " checked" in form.html) == (1, 1, 0)
    other = next(each for each in misread.pulls if each != draw)
    assert readers.open(f"/second-reading/{other}").url == "/second-reading"

    for name in ("board 1 member 1", "Clerk"):
        assert "has seen" in form.press("Review", "Ash", name_1="Elm", name_2=name).text
    assert "Give both names" in form.press("Review", name_1="Elm", name_2="elm").text
    review = form.press("Review", **NEW_READERS)
    assert "Not saved yet" in review.press("Save the reading", "Birch").text  # It was changed.
    assert not misread.kinds("second-reading")
    final = listing.follow("Read Box").press("Review", "Ash", **NEW_READERS).fill("Save")
    assert "Nothing is left to read" in readers.send(*final).text
    assert "does not wait" in readers.send(*final).text

    page = misread.home()
    assert "Confirmed: Ash wins" in page.text
    assert "from Birch to Ash" in page.text
    assert "There is no third" in page.follow(f"Draw {draw}").text
    token = {"csrf_token": page.follow(f"Draw {draw}").fill("Save")[1]["csrf_token"]}
    again = misread.admin.send(slip.url, token | {"read-again": "", "sure": "on"})
    assert "gets no third" in again.text


def test_a_new_slip_for_a_second_reading_withdraws_the_old(misread):
    _, readers, _ = second_readers(misread, misread.wrong)
    assert "A second reading has been ordered" in misread.home().text
    slip = misread.home().follow(f"Draw {misread.wrong}").press("Print a new slip", "Sign out")
    assert readers.open("/second-reading").status == 403
    assert "1 ballot to read" in readers.sign_in(slip.passphrases[0]).text
    assert len(misread.kinds("read-again")) == 1


def test_a_batchs_ruling_starts_from_the_boards_count_and_is_not_logged_twice(batches):
    first, second, _ = batches.board(1)
    for member in (first, second):
        member.read(1, counts={"Ash": 25, "Birch": 20}, papers=45, note="A torn paper")
    assert "Note: A torn paper" in first.open("/board").text
    pages = [batches.admin.open("/sets/1/draws/1").press("Save", reason="Seen") for _ in range(2)]
    assert "Saved as entry" in pages[0].text and "nothing to correct" in pages[1].text
    assert batches.audit.sets[0].rounds[0].marks_on(1)["Mayor"].ballots == 45
