"""An audit with areas on paper, in its report and in its evidence."""

import pytest

from audit.errors import Mismatch
from audit.reports.area_papers import render_area_papers
from audit.workflow.publishing import evidence_of
from audit.workflow.verifying import verify_files
from tests.areas.states import COUNTIES
from tests.areas.test_rounds import errands, file, read, rolled  # noqa: F401
from tests.forgeries import events_in, made_to_fit, rechained, replayed, with_data
from tests.pages.reading import rows, words
from tests.pages.test_papers import papers_of

# ruff: noqa: F811


def area_papers(file, name):
    with file.reading() as view:
        return render_area_papers(view.audit, view.audit.areas[name], view.all_pulls())


def forged(files, kind, **data):
    number = next(
        e["number"] for e in events_in(files) if (e["kind"], e["data"]["set"]) == (kind, 1)
    )
    return made_to_fit(replayed(rechained(files, with_data(number, **data))), files)


def test_an_areas_papers_list_each_ballot_once_with_its_contests(file):
    governor, sheriff = rolled(file, boards_per_area=2)
    page, north = area_papers(file, "North"), errands(file, "North")
    assert rows(page, "Pull list of board 10.") == [
        ["", each.pull.batch.name, str(each.pull.position), str(each.pull.draw)]
        + ["" if name in each.contests else "do not read" for name in ("Governor", "Sheriff")]
        for each in north
    ]
    totals = [row[0] for row in rows(page, "Tally sheet of board 101") if "Total" in row[0]]
    assert totals == [f"Total, which must be {d.round.pile(101)}" for d in (governor, sheriff)]
    assert "South" not in page and page.count('content: "North"') == 3


def test_a_sets_papers_name_each_boards_area_and_tally_no_extra_ballot(file):
    governor, _ = rolled(file, size=2, every_area=True)
    page = papers_of(file)[0]
    assert [row[1] for row in rows(page, "Boards")] == list(COUNTIES)
    for pull in governor.pulls:
        is_extra = pull.draw not in governor.round.sample_draws
        assert bool(rows(page, f"Tally sheet of board {pull.board}")) != is_extra
        assert f"to read in {pull.area}" in words(page)


def test_verify_redraws_the_extras_and_keeps_boards_in_their_areas(file):
    governor, _ = rolled(file, size=2, every_area=True)
    files, drawn = evidence_of(file), governor.round
    assert b",Area," in files["draws-1.csv"] and verify_files(files).draws == 4
    other = [drawn.extras[0] + (1 if drawn.extras[0] % 10 else -1), *drawn.extras[1:]]
    with pytest.raises(Mismatch, match="other extra draws"):
        forged(files, "seed", extras=other)
    with pytest.raises(Mismatch, match="another area's"):
        forged(files, "boards", boards=drawn.area_boards[::-1])
    read(file, *COUNTIES)
    assert verify_files(evidence_of(file)).figures[0].sampled == 2
