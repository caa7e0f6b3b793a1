"""Slips of an honest official that once ended in a wrong verdict, each with its whole kind."""

import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import audit
from audit import open_audit
from audit.contests.contest import Candidate, Contest
from audit.contests.marks import OUTCOMES
from audit.contests.most_votes import MostVotes
from audit.contests.words import OUTCOME_WORDS, parse_marks, spelling
from audit.errors import AuditError
from audit.findings.figures import all_figures
from audit.ledger import events
from audit.workflow import correcting, hand_counts
from audit.workflow.audit_file import AuditFile
from audit.workflow.counts import count_given
from audit.workflow.observing import public_length
from tests.office import SEED, SEEDS, read_csv

WORDS = ["Ash", "Blank", "Absent", "Green", "No", "Vote", "Undecided", "Mark", "Write-in", "Other"]
people = st.lists(
    st.tuples(st.sampled_from(WORDS), st.sampled_from(WORDS), st.sampled_from(WORDS)),
    min_size=1,
    max_size=4,
    unique_by=lambda each: each[:2],
)


@given(people)
def test_every_name_of_a_candidate_means_that_candidate_or_is_refused(named):
    candidates = tuple(
        Candidate(name=f"{first} {last}", party=party, reported=1) for first, last, party in named
    )
    contest = Contest(name="Mayor", ballots=9, candidates=candidates, rule=MostVotes())
    for each in candidates:
        assert parse_marks(contest, each.name.upper()) == (each.name,)
        for short in (each.party, each.name.split()[-1]):
            with suppress(AuditError):
                assert parse_marks(contest, short) == (each.name,)
    for outcome in OUTCOMES:
        assert parse_marks(contest, OUTCOME_WORDS[outcome].sure) == (outcome,)
        assert parse_marks(contest, spelling(contest, (outcome,))) == (outcome,)


def test_a_surname_that_is_an_outcome_is_refused_with_a_spelling_for_each(office):
    office("init --reported 'Jo Ash=5500' --reported 'Mark Blank=4500' --ballots 10000")
    refusal = office.refused("record Ash=80 Blank=120 --size 200", saying='"Mark Blank"')
    assert '"no-mark"' in refusal
    contest = office.json("record Ash=80 'Mark Blank=118' no-mark=2")["contests"][0]
    assert [each["sampled"] for each in contest["candidates"]] == [80, 118]


def test_no_vote_could_be_a_vote_for_no(office):
    office("init --reported Yes=5500 --reported No=4500 --ballots 10000")
    office.refused("record Yes=80 'No vote=120' --size 200", saying='"No" for that candidate')


def slips(number):
    """Yield the number with each digit dropped, and with each doubled."""
    digits = str(number)
    for i in range(len(digits)):
        yield from (
            int(each)
            for each in (digits[:i] + digits[i + 1 :], digits[: i + 1] + digits[i:])
            if each
        )


class Rehearsal(Exception):
    pass


def winners_by(file, totals, ballots):
    """Return who a hand count would say has won, if anyone. Nothing is kept."""
    with suppress(AuditError, Rehearsal), file.writing() as writer:
        found = None
        (contest,) = writer.audit.sets[0].contests.values()
        count = count_given(contest, list(totals.items()), ballots)
        writer.log(events.HandCountTotals(set=1, contest=contest.name, **vars(count)))
        (figures,) = all_figures(writer.audit)
        result = contest if figures.verdict == "confirmed" else figures.full_count.result
        found = result and set(result.winners)
        raise Rehearsal
    return found


@pytest.mark.parametrize("seed", range(12))
def test_one_digit_dropped_or_doubled_in_a_hand_count_never_gives_a_wrong_winner(office, seed):
    dice, seats = random.Random(seed), 1 + seed % 2
    office(
        "init --reported Ash=5000 --reported Birch=3000 --reported Cedar=1000 --ballots 10000",
        f"--seats={seats}",
    )
    file = AuditFile(office.folder / "audit.db")
    hand_counts.hand_count(file)
    votes = dict(zip(("Ash", "Birch", "Cedar"), dice.sample(range(2700, 3300), 3), strict=True))
    right = set(sorted(votes, key=votes.get)[-seats:])
    totals = votes | {"blank": 300}
    totals["unused" if seats > 1 else "overvote"] = 9700 * seats - sum(votes.values())
    assert winners_by(file, totals, 10_000) == right
    for counted, ballots in ((totals, 10_000), (totals, None), (votes, 10_000), (votes, None)):
        for name, count in counted.items():
            for typed in slips(count):
                assert winners_by(file, counted | {name: typed}, ballots) in (None, right)
    for typed in slips(10_000):
        assert winners_by(file, totals, typed) in (None, right)


@pytest.mark.parametrize(
    "totals",
    ["Ash=4900 Birch=510 --ballots 10000", "Ash=2500 Birch=2450 --ballots 49500"],
)
def test_a_hand_count_must_account_for_its_ballots(office, totals):
    office("init --reported Ash=5100 --reported Birch=4900 --ballots 10000")
    office.refused(f"hand-count {totals}", saying="unexplained")


@pytest.mark.parametrize(
    ("set_up", "totals"),
    [
        ("--reported Ash=480 --reported Birch=470", "Ash=4700 Birch=480"),
        ("--reported Ash=480 --reported Birch=470", "Ash=4700 Birch=480 --ballots 5180"),
        ("--reported Ash=480 --reported Birch=470", "Ash=600 Birch=480"),
        ("--reported Yes=700 --reported No=300 --threshold 2/3", "Yes=700 No=3000"),
        ("--winner Labour", "Labour=560 Other=4400"),
    ],
)
def test_a_digit_too_many_is_refused_though_it_swells_the_lead(office, set_up, totals):
    office(f"init {set_up} --ballots 1000")
    office.refused(f"hand-count {totals}", saying="that there are")


def test_a_two_way_count_that_overturns_says_so(office):
    office("init --winner Labour --ballots 1000")
    (contest,) = office.json("hand-count Labour=400 Other=600")["contests"]
    assert contest["statement"].endswith(
        "By the count, Labour has less than half of all the ballots."
    )


def test_python_confirms_on_no_part_of_a_tally():
    one = audit.contest({"Ash": 4500, "Birch": 1100, "write-in": 4400}, 10_000)
    two = audit.contest({"Ash": 600, "Birch": 550, "Cedar": 500}, 1000, seats=2)
    for sample, counts, size in (
        (one, {"Ash": 450, "Birch": 110}, None),
        (one, {"Ash": 450, "Birch": 110}, 1000),
        (two, {"Ash": 300, "Birch": 300, "Cedar": 230}, None),
    ):
        with pytest.raises(AuditError):
            sample.with_round(counts, committed=True, size=size)
    with pytest.raises(AuditError, match="exactly"):
        audit.contest({"Yes": 2100, "No": 900}, 3000, threshold=2 / 3)


def test_write_ins_that_were_reported_cannot_be_left_out(office):
    office(
        "init --reported Ash=4500 --reported Birch=1100 --reported write-in=4400 --ballots 10000"
    )
    office.refused("record Ash=450 Birch=110", saying="write-in too")
    office.refused("hand-count Ash=4500 Birch=1100 --ballots 10000", saying="unexplained")
    assert (
        office.json("hand-count Ash=4300 Birch=1100")["contests"][0]["verdict"] == "not-confirmed"
    )


@pytest.mark.parametrize(
    ("write_ins", "verdict"), [(490, "continue"), (51, "continue"), (50, "uncontested")]
)
def test_write_ins_make_a_contest_and_any_contest_can_be_counted(office, write_ins, verdict):
    office.write(
        "results.csv", f"Contest,Candidate,Votes\nMayor,Ash,510\nMayor,Write-in,{write_ins}\n"
    )
    assert (
        office.json("init --results results.csv --ballots 1000")["contests"][0]["verdict"]
        == verdict
    )
    (contest,) = office.json("hand-count Ash=400 write-in=600")["contests"]
    assert contest["verdict"] == "not-confirmed" and "by person" in contest["statement"]


def test_later_ballots_withdraw_a_confirmation(unseeded):
    assert unseeded.json("record Ash=80 Birch=20")["contests"][0]["verdict"] == "confirmed"
    (contest,) = unseeded.json("record Ash=100 Birch=560")["contests"]
    assert (contest["verdict"], contest["risk"]) == ("continue", 1)
    assert "withdrawn" in contest["statement"]


def test_a_count_that_overturns_names_the_winner_and_python_agrees(unseeded):
    unseeded("record Ash=80 Birch=20")
    (contest,) = unseeded.json("hand-count Ash=420 Birch=580")["contests"]
    assert "By the count, Birch wins" in contest["statement"]
    assert contest["winners_by_count"] == ["Birch"]
    sample = open_audit("audit.db").sample()
    assert (sample.confirmed, sample.risk) == (False, 1)


@pytest.mark.parametrize("totals", ["Ash=480 Birch=490 undecided=30", "Ash=480 Birch=490"])
def test_a_count_overturns_nothing_while_the_ballots_not_found_exceed_its_lead(unseeded, totals):
    (contest,) = unseeded.json(f"hand-count {totals}")["contests"]
    assert contest["verdict"] == "not-confirmed" and contest["winners_by_count"] is None
    assert "overturns" not in contest["statement"]


def flagged(office):
    return [each["name"] for each in office.json("status")["contests"] if each["flags"]]


def test_every_contest_that_is_entered_afresh_is_flagged(shared_sample):
    shared_sample.seeded(100)
    entries = [
        shared_sample.json(f"record --contest {tally}")["entry"]
        for tally in ("Mayor Ash=50 Birch=50", "Levy Yes=50 No=50")
    ]
    for entry in entries:
        shared_sample(f"correct {entry} --reason Redone --void")
    shared_sample("record --contest Mayor Ash=90 Birch=10")
    shared_sample("record --contest Levy Yes=90 No=10")
    assert flagged(shared_sample) == ["Mayor", "Levy"]
    assert all("stood at 100%" in c["flags"][0] for c in shared_sample.json("status")["contests"])


def test_only_the_contest_that_changed_is_flagged(shared_sample):
    rows = [row | {"Mayor": "Ash", "Levy": "Yes"} for row in shared_sample.seeded(100)]
    for row in rows[-25:]:
        row.update(Mayor="Birch", Levy="No")
    shared_sample.record_rows(rows)
    file = AuditFile(shared_sample.folder / "audit.db")
    with file.writing() as writer:
        marks = {"Mayor": ("Ash",), "Levy": ("No",)}
        writer.log(events.Correction(entry=5, reason="Misread", marks=marks))
    assert flagged(shared_sample) == ["Levy"]


def test_taking_back_most_of_an_open_round_is_flagged(official):
    official.seeded(400)
    entry = official.json("record Ash=199 Birch=200")["entry"]
    official(f"correct {entry} --reason Redone --void")
    (contest,) = official.json("record Ash=260 Birch=140")["contests"]
    assert contest["verdict"] == "confirmed" and "399 readings" in contest["flags"][0]


def test_a_closed_round_without_dice_is_corrected_and_never_voided(unseeded):
    entry = unseeded.json("record Ash=50 Birch=50")["entry"]
    unseeded.refused(f"correct {entry} --reason Redone --void", saying="second try")


@pytest.mark.parametrize("seed", ["0" * 20, "12341234123412341234"])
def test_a_seed_that_dice_would_not_give_is_refused(official, seed):
    official("draw --size 9")
    official.refused(f"draw --seed {seed}", saying="different digits")
    official(f"draw --seed {SEED}")
    official.refused(f"correct 2 --reason r --none-pulled --seed {seed}", saying="different digits")


def test_a_seed_is_corrected_once_at_most(official):
    official.seeded(9)
    official(f"correct 2 --reason r --none-pulled --seed {SEEDS[0]}")
    official.refused(f"correct 2 --reason r --none-pulled --seed {SEEDS[1]}", saying="once")


def test_a_contest_that_skipped_a_round_must_read_those_ballots_first(shared_sample):
    office = shared_sample
    office.seeded(60)
    mayor = office.json("record --contest Mayor Ash=50 Birch=10")["entry"]
    office("record --contest Levy Yes=30 No=30")
    second = office.seeded(80, seed=SEEDS[0])
    office("record Yes=65 No=15")
    office(f"correct {mayor} --reason Swapped Ash=30 Birch=30")
    office.refused("draw --size 50", saying="skipped round 2")
    office("draw --output again.csv")
    office.refused(f"draw --seed {SEEDS[1]}", saying="takes no dice")
    again = read_csv("again.csv")
    places = [
        [(row["Batch Name"], row["Ballot Number"]) for row in rows] for rows in (second, again)
    ]
    assert places[0] == places[1] and "Levy" not in again[0]
    office.record_rows(
        [row | {"Mayor": "Ash" if i % 2 else "Birch"} for i, row in enumerate(again)]
    )
    assert office.contest("Mayor")["sampled"] == 140
    fresh = office.seeded(860, seed=SEEDS[1])
    assert not set(places[0]) & {(row["Batch Name"], row["Ballot Number"]) for row in fresh}
    office("export evidence")
    office("verify evidence")


def test_a_void_takes_back_nothing_that_was_public(official):
    official.seeded(20)
    entry = official.json("record Ash=12 Birch=8")["entry"]
    official(f"correct {entry} --reason Redone --void")
    audit = AuditFile(official.folder / "audit.db").current()
    assert public_length(audit) == len(audit.events)


def test_a_plan_allows_for_the_ballots_that_the_manifest_lacks(office):
    office.manifest(9300)
    office("init --reported Ash=5500 --reported Birch=4500 --manifest manifest.csv --ballots 10000")
    (plan,) = office.json("plan --size 900")["contests"]
    assert plan["rounds"][0]["chance"] < 0.3


def test_nobody_undoes_another_persons_entry(official):
    official.seeded(20)
    entry = official.json("record Ash=5 Birch=4 --by Elm")["entry"]
    file = AuditFile(official.folder / "audit.db")
    for by, among in (("Fir", None), ("Elm", [])):
        with pytest.raises(AuditError, match="Nothing of yours"):
            correcting.undo(file, "Mayor", None, by=by, among=among)
    assert correcting.undo(file, "Mayor", None, by="Elm").number == entry


def test_a_candidate_left_out_at_set_up_cannot_be_counted_away(office):
    typed = "init --reported Ash=2480 --reported Cedar=100 --ballots 5200"
    told = office(typed)
    assert "enough to hide a rival" in " ".join(told.split())
    count = "hand-count Ash=2480 Cedar=100 invalid-write-in=2620 --ballots 5200"
    office.refused(count, saying="enough to change who wins")
