import re
from hashlib import sha256
from types import SimpleNamespace

import pytest

from audit.findings.figures import all_figures
from audit.ledger import events
from audit.ledger.chain import fingerprint
from audit.ledger.room import SignOff
from audit.ledger.state import Audit
from audit.numerals import show_chance, show_risk
from audit.readers.amounts import parse_counts
from audit.reports import report
from audit.reports.record import milestones
from audit.reports.text import text
from audit.version import VERSION
from audit.wording.flags import flags_of
from audit.wording.verdicts import verdict_of
from audit.workflow import correcting, drawing
from audit.workflow.audit_file import AuditFile
from audit.workflow.hand_counts import hand_count
from audit.workflow.publishing import report_of
from audit.workflow.recording import record_tally
from tests.pages import audits
from tests.pages.reading import rows, words


@pytest.mark.parametrize("kind", audits.KINDS)
def test_every_report_is_a_whole_record_that_needs_nothing_else(made, kind):
    file, page = made(kind)
    audit = file.current()
    for figures in all_figures(audit):
        assert text(verdict_of(figures)) in page
        assert all(text(flag) in page for flag in flags_of(figures))
    for needed in (fingerprint(audit.head), VERSION, "Returning officer"):
        assert needed in words(page)
    assert not re.search(r'<script|<link|\ssrc=|\sstyle=|href="(?!#)|url\(|@import', page)
    assert not re.search(r"\b(nan|inf|None%)\b", page.partition("<body")[2])
    assert page == report_of(AuditFile(file.path))


def test_the_verdict_comes_before_any_chart_or_table(made):
    page = made(audits.corrected)[1]
    assert (
        page.index("Confirmed: Ash wins") < page.index("the risk stood at") < page.index("<table")
    )
    assert page.index("the risk stood at") < page.index("<svg")


def test_the_posterior_is_tabled_and_charted_round_by_round(made):
    assert rows(made(audits.two_way)[1], "Totals in Contest")[0] == (
        ["Labour reported winner", "112", "27,970", "24,538 to 31,347", "95.5%"]
    )
    shown = words(made(audits.forecast)[1])
    assert "Prior After round 1 (200 ballots) After round 2 (1,000 ballots)" in shown
    assert "a forecast of 52.4% ± 4.1% and a poll of 190 in 400" in shown
    assert "Prior" not in words(made(audits.two_way)[1])


def test_a_curve_lies_where_its_axis_says(made):
    chart = made(audits.two_way)[1].partition("really have?")[2].partition("<figcaption>")[0]
    ticks = re.findall(r'class="tick[^"]*" x="([\d.]+)%"[^>]*>([\d,]+)<', chart)
    (x0, n0), *_, (x1, n1) = ((float(x), int(n.replace(",", ""))) for x, n in ticks)

    def ballots(percent):
        return n0 + (percent - x0) / (x1 - x0) * (n1 - n0)

    points = re.search(r'polyline class="solid" points="([^"]+)"', chart)[1].split()
    crest = min((tuple(map(float, point.split(","))) for point in points), key=lambda p: p[1])
    assert ballots(crest[0] / 10) == pytest.approx(28_000, abs=200)
    line = float(re.search(r'class="finish" x1="([\d.]+)%"', chart)[1])
    assert ballots(line) == pytest.approx(25_000, abs=5)


@pytest.mark.parametrize(
    ("kind", "saying"),
    [
        (audits.two_way, "at 25,000, is half of all the ballots"),
        (audits.threshold, "is 2/3 of the valid votes"),
        (audits.seats, "midway between the estimates for Birch and Cedar"),
        (audits.seats, "both a winner and a loser"),
        (audits.two_way, "size not fixed first"),
        (audits.two_way, "nobody can check that the sample was random"),
        (audits.all_read, "counts and not estimates"),
        (audits.county, "only observed"),
        (audits.corrected, "The manifest lists 9,900 in 99 batches, and 10,000 were cast"),
    ],
)
def test_the_report_says(made, kind, saying):
    assert saying in words(made(kind)[1])


def test_the_rounds_hold_the_risk_as_it_stood(made):
    file, page = made(audits.corrected)
    risks = all_figures(file.current())[0].assessment.by_round
    assert [(row[1], row[4], row[5]) for row in rows(page, "Rounds of Mayor")] == [
        ("60", show_risk(risks[0]), "Not met"),
        ("100", show_risk(risks[1]), "Not met"),
        ("150", show_risk(risks[2]), "Met"),
    ]


def test_only_an_unfinished_contest_is_asked_how_likely_a_round_is_to_be_the_last(tmp_path):
    file = audits.fresh(tmp_path / "audit.db")
    audits.seeded_round(file, 300)
    planned = show_chance(all_figures(file.current())[0].planner.chance(300))
    before = rows(report_of(file), "Chances of stopping in Mayor")
    record_tally(file, parse_counts(["Ash=180", "Birch=100", "Cedar=20"]))
    page = report_of(file)
    assert "How likely" not in page
    assert page.index("The figure to quote is the risk") < page.index("not the audit’s result")
    assert ["300 (round 1)", planned] in [row[:2] for row in before]


def test_the_chances_are_tabled_even_where_no_size_is_likely_to_finish(tmp_path):
    file = audits.start(tmp_path / "audit.db", winners=["Ash"], ballots="9000")
    record_tally(file, parse_counts(["Ash=45", "Other=55"]))
    page = report_of(file)
    assert "No further round has an even chance" in page
    assert len(rows(page, "Chances of stopping in Contest")) == 3


def test_each_correction_stands_beside_what_it_replaced(made):
    first, second = rows(made(audits.corrected)[1], "Corrections")
    assert "Ash 80" in first[2] and "Ash 90" in first[3] and "added up wrongly" in first[3]
    assert "Ash 90" in second[2] and "Ash 94" in second[3] and "Clerk" in second[1]


def test_ballots_not_found_are_listed_in_full(made):
    page = made(audits.corrected)[1]
    listed = [row[0] for row in rows(page, "Ballots not found or undecided")]
    assert [str(listed.count(number)) for number in "123"] == (
        [row[3] for row in rows(page, "Rounds of Mayor")]
    )
    ballots = rows(page, "Sampled ballots")
    assert sorted(int(row[0]) for row in ballots) == list(range(1, 311))
    assert {"Ash + Birch (overvote)", "not-found", "in a tally"} < {row[-1] for row in ballots}
    assert sha256(audits.manifest(99).content).hexdigest() in page


def test_an_open_round_gives_away_no_reading(made):
    page = made(audits.open_round)[1]
    readings = [row[-1] for row in rows(page, "Sampled ballots")]
    assert readings == ["entered"] * 7 + ["not entered"] * 33
    assert "Round 1 is still open, with 7 of its 40" in words(page)


def test_a_hand_count_stands_beside_the_reported_totals(made):
    totals = rows(made(audits.overturned)[1], "Totals in Mayor")
    assert [row[1:3] for row in totals[:2]] == [["5,200", "4,400"], ["3,900", "4,700"]]


def test_a_count_that_overturns_names_its_winner_and_gives_the_loser_no_chance(made):
    page = made(audits.overturned)[1]
    assert [row[0] for row in rows(page, "Totals in Mayor")[:2]] == [
        "Ash reported winner",
        "Birch winner by the count",
    ]
    assert "By the count, Birch wins" in words(page)
    assert not re.search("Chance of winning|change the outcome|stopping probability", page)


def test_a_withdrawn_confirmation_is_shown_as_that(tmp_path):
    file = audits.fresh(tmp_path / "audit.db")
    for seed, (ash, birch) in enumerate([(80, 20), (50, 150)]):
        drawing.draw(file, size=ash + birch, contests=["Mayor"])
        drawing.draw(file, seed=f"{seed}{audits.SEED}")
        record_tally(file, parse_counts([f"Ash={ash}", f"Birch={birch}"]))
    page = report_of(file)
    assert [row[5] for row in rows(page, "Rounds of Mayor")] == ["Met", "Confirmation withdrawn"]
    assert "Confirmed:" not in page


def test_a_replaced_seed_or_hand_count_is_marked_in_the_steps(tmp_path):
    file = audits.fresh(tmp_path / "audit.db")
    audits.seeded_round(file, 10)
    correcting.correct_seed(file, 3, "Mistyped", f"1{audits.SEED}", none_pulled=True)
    rest = ["Cedar=700", "blank=200"]
    hand_count(file, parse_counts(["Ash=5200", "Birch=3900", *rest]), ballots=10_000)
    counts = parse_counts(["Ash=5100", "Birch=4000", *rest])
    correcting.correct(file, 6, "Recounted", counts, ballots=10_000)
    steps = {row[0]: row[2] for row in rows(report_of(file), "Steps and their fingerprints")}
    marked = {number: step[-19:] for number, step in steps.items() if "by entry" in step}
    assert marked == {"3": "Replaced by entry 4", "6": "Replaced by entry 7"}
    assert f"1{audits.SEED}" in steps["4"] and "5,100" in steps["7"]


def test_every_step_that_replaced_another_is_among_the_steps(made):
    steps = {row[0]: row[2] for row in rows(made(audits.corrected)[1], "Steps and their .*?")}
    assert steps["70"].endswith("Replaced by entry 71")
    assert steps["71"].endswith("Replaced by entry 72")
    assert "Ash 94" in steps["72"] and "by entry" not in steps["72"]


def test_a_replaced_upload_or_match_is_marked_in_the_steps():
    audit = Audit()
    logged = [
        *(events.Upload(area=area, inputs=()) for area in ("North", "South", "North")),
        *(events.MatchContest(name="GOV", contest=contest) for contest in ("Governor", None)),
    ]
    audit.events += [
        SimpleNamespace(number=number, kind=data.kind, data=data)
        for number, data in enumerate(logged, 1)
    ]
    fates = [step.fate for step in milestones(audit)]
    assert fates == ["Replaced by entry 3", "", "", "Replaced by entry 5", ""]


def test_a_corrected_ballot_is_listed_with_its_latest_reason(tmp_path):
    file = audits.fresh(tmp_path / "audit.db")
    pulls = audits.seeded_round(file, 1).pulls
    audits.read_ballots(file, pulls, [{"Mayor": ("not-found",)}], note="Box was empty")
    for reason, mark in (("Found it", "Ash"), ("A faint cross", "undecided")):
        correcting.correct(file, 4, reason, parse_counts([f"{mark}=1"]))
    (row,) = rows(report_of(file), "Ballots not found or undecided")
    assert row[-1] == "Undecided in Mayor: A faint cross"


def test_a_round_that_repeats_a_skipped_one_says_so(shared_sample):
    office = shared_sample
    office.seeded(40)
    office("record --contest Mayor Ash=34 Birch=6")
    office("record --contest Levy Yes=21 No=19")
    office.seeded(50, seed=f"1{audits.SEED}")
    office("record --contest Levy Yes=26 No=24")
    office("draw --contest Mayor")
    office("record --contest Mayor Ash=35 Birch=15")
    page = report_of(AuditFile(office.folder / "audit.db"))
    assert rows(page, "Rounds and seeds")[2][3] == "The ballots of round 2, read for Mayor"
    assert rows(page, "Rounds of Mayor")[1][0] == "3 The ballots of round 2"


def test_what_set_up_set_aside_is_shown(tmp_path):
    audit = audits.fresh(tmp_path / "audit.db").current()
    audit.sets[0].set_up.notes = ("results.csv: row 9 <Total> was set aside.",)
    assert "row 9 <Total> was set aside" in words(report.render_report(audit, {}))


def test_every_contest_has_its_column_in_the_appendix(made):
    file, page = made(audits.many_contests)
    appendix = page.partition('class="appendix"')[2]
    assert all(appendix.count(name) == 1 for name in file.current().sets[0].contests)
    assert appendix.count("Whitebeam") == 15 * 30


def test_simulated_ballots_credit_and_boards_are_shown(tmp_path, made):
    request = {
        "winners": ["Ash"],
        "ballots": "90",
        "simulated": True,
        "credit": "Data: the council",
    }
    audit = audits.start(tmp_path / "audit.db", **request).current()
    members = ("Ash", "Birch")
    audit.room.sign_offs.append(
        SignOff(set=1, round=1, board=2, members=members, at="2024-07-05T09:30:00Z")
    )
    page = report.render_report(audit, {})
    assert page.index("The ballots were simulated") < page.index('class="spoken"')
    assert "Data: the council" in page
    assert rows(page, "Audit boards") == [["1", "2", "Ash and Birch", "5 Jul 2024, 09:30"]]
    assert "simulated" not in made(audits.fresh)[1]


def test_of_many_contests_all_are_listed_and_the_open_ones_charted(made):
    page = made(audits.election)[1]
    assert len(rows(page, "Verdicts")) == 14
    assert [row[0] for row in rows(page, "Verdicts")[:3]] == ["Ward 5", "Ward 10", "Ward 1"]
    sections = page.split('<section class="contest')[1:]
    charted = [section for section in sections if "<svg" in section]
    assert len(charted) == 2
    assert sum("Not yet confirmed:" in section for section in charted) == 2
    assert all(f'id="{target}"' in page for target in re.findall('href="#([^"]+)"', page))


def test_a_long_sample_is_folded_and_loses_no_ballot(tmp_path):
    file = audits.fresh(tmp_path / "audit.db")
    audits.seeded_round(file, 2_100)
    page = report_of(file)
    assert len(rows(page, "Sampled ballots")) == 2_100
    assert "<summary>Round 1, ballots 2,001 to 2,100</summary>" in page


@pytest.mark.parametrize(
    ("request_", "rounds"),
    [
        ({"winners": ["Ash"], "ballots": "1"}, [["Ash=1", "Other=0"]]),
        ({"winners": ["Ash"], "ballots": "1000000000"}, [["Ash=0", "Other=9"]]),
        ({"winners": ["Ash"], "ballots": "900", "prior": "0.01,0.01"}, []),
        ({"winners": ["Ash"], "ballots": "900", "prior": "1e12,1"}, [["Ash=2", "Other=9"]]),
        (
            {"winners": ["Ash"], "ballots": "900"},
            [[f"Ash={n}", f"Other={n}"] for n in range(1, 15)],
        ),
        ({"reported": ["Ash=9", "Birch=0"], "ballots": "9"}, [["Ash=3", "Birch=0"]]),
        (
            {"reported": ["Ash=50", "Birch=0"], "ballots": "90", "method": "bravo"},
            [["Ash=1", "Birch=1"]],
        ),
        (
            {"reported": ["Yes=50", "No=40"], "ballots": "90", "thresholds": ["2/3"]},
            [["Yes=5", "No=4"]],
        ),
        (
            {"reported": [f"Choice {n}={n * n}" for n in range(40)], "ballots": "21000"},
            [[f"Choice {n}={n}" for n in range(40)]],
        ),
    ],
)
def test_extreme_audits_keep_their_charts_in_the_frame(tmp_path, request_, rounds):
    file = audits.start(tmp_path / "audit.db", **request_)
    for counts in rounds:
        record_tally(file, parse_counts(counts))
    page = report_of(file).partition("<body")[2]
    places = [float(x) for x in re.findall(r' x[12]?="([^"]+)%"', page)]
    assert places and all(0 <= x <= 100 for x in places)
    assert not re.search(r"\b(nan|inf)\b", page)
