"""Runoffs, party lists and ranked contests in the report, on paper and in the evidence."""

import pytest

from audit.errors import Mismatch
from audit.workflow import drawing
from audit.workflow.hand_counts import hand_count
from audit.workflow.publishing import export, report_of
from audit.workflow.verifying import verify
from tests import stranger
from tests.contests.build import marks, start
from tests.contests.test_audits import KINDS, figures, marked, read_a_round
from tests.forgeries import events_in, rechained, resummed
from tests.in_memory import evidence_of, verify_files
from tests.office import SEEDS
from tests.pages.reading import rows, words
from tests.pages.test_papers import papers_of

UNTIDY = ["Cedar>>Ash", "Birch+Cedar>Ash", ">Ash", "Cedar>Cedar>Birch"]


def audited(path, kind, compared=False):
    contest, ballots = KINDS[kind]
    file = start(path, contest, marked(ballots) if compared else None)
    paper = list(marked(ballots).elements())
    if kind == "ranked":
        for place in range(0, len(paper), 25):
            paper[place] = marks(UNTIDY[place % len(UNTIDY)])
    read_a_round(file, paper, SEEDS[0], size=30 if compared else 250)
    return file


def both_agree(file, folder):
    export(file, folder, records=True, already_public=True)
    return verify(folder).audit.head == stranger.verify(folder)


@pytest.mark.parametrize("compared", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_a_stranger_gets_the_same_risk_and_the_report_gives_each_claim(tmp_path, kind, compared):
    file = audited(tmp_path / "audit.db", kind, compared)
    assert 0 < figures(file).risk < 1 and both_agree(file, tmp_path / "sampled")
    contest = figures(file).contest
    page = (tmp_path / "sampled" / "report.html").read_text("utf-8")
    claims = rows(page, "Claims in Mayor")
    assert {row[0] for row in claims} == {contest.rule.sentence(contest, c) for c in contest.claims}
    assert all(len(row) == 3 for row in claims)
    if kind == "ranked" and not compared:
        assert ">" not in rows(page, "Rounds of Mayor")[0][2]
    if not compared:
        hand_count(file, list(KINDS[kind][1].items()))
        assert both_agree(file, tmp_path / "counted")


def test_the_report_shows_a_ranked_count_a_lists_seats_and_who_goes_on(tmp_path):
    pages = {kind: report_of(start(tmp_path / kind, KINDS[kind][0])) for kind in KINDS}
    stages = rows(pages["ranked"], "The reported count of Mayor")
    assert [row[0] for row in stages] == ["Ash", "Birch", "Cedar"]
    assert stages[-1][1].endswith("goes out") and stages[-1][2] == ""
    assert rows(pages["ranked"], "Claims in Mayor")[0][1] == "170"
    assert [row[2] for row in rows(pages["list"], "Totals in Mayor")][:3] == ["2", "1", "0"]
    assert "The closest contest for a seat is between" in words(pages["list"])
    assert words(pages["runoff"]).count("reported to go on to the runoff") == 2


def test_each_ranked_ballot_has_a_grid_on_the_papers(tmp_path):
    file = start(tmp_path / "audit.db", KINDS["ranked"][0])
    drawing.draw(file, size=7)
    drawing.draw(file, seed=SEEDS[0])
    page = papers_of(file)[0]
    assert page.count('class="ranks"') == 7 and "Tally sheet" not in page
    assert "Draw 7 1 2 3 Ash Birch Cedar write-in" in words(page)


def test_evidence_without_a_needed_claim_is_refused(tmp_path):
    files = evidence_of(start(tmp_path / "audit.db", KINDS["ranked"][0]))
    for place in range(len(events_in(files)[0]["data"]["contests"][0]["ranked"]["claims"])):
        (event,) = events_in(files)
        contest = event["data"]["contests"][0]
        del contest["ranked"]["claims"][place]
        contest["ranked"] |= {"closest": [], "sides": []}
        with pytest.raises(Mismatch, match="do not rule out every other winner"):
            verify_files(resummed(rechained(files, lambda _, event=event: [event])))
        with pytest.raises(SystemExit, match="rule out"):
            stranger.check_claims_suffice(contest)
