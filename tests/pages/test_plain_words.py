"""A report as a journalist reads it."""

import re

import pytest

from audit.readers.amounts import parse_counts
from audit.workflow.hand_counts import hand_count
from audit.workflow.publishing import report_of
from tests.comparing.test_evidence import AUDITS
from tests.pages import audits, large
from tests.pages.reading import rows, words
from tests.pages.specimens import state

TERMS = (
    *("risk", "risk limit", "round", "posterior", "claim", "stage", "draw", "log", "entr(?:y|ies)"),
    *("fingerprint", "manifest", "seed", "board", "tally", "SHA-256", "overstated"),
)
# The masthead and the verdict are labels and results. A heading is explained right below it.
_NOT_PROSE = re.compile(
    r'<header.*?</header>|<div class="verdict.*?</div>|<h[23].*?</h[23]>', re.DOTALL
)


@pytest.mark.parametrize(
    "kind", [audits.corrected, audits.forecast, large.many_rivals, AUDITS["records"], state]
)
def test_a_word_is_explained_in_the_paragraph_that_first_uses_it(made, kind):
    body = _NOT_PROSE.sub("", made(kind)[1].partition("<main>")[2])
    for term in TERMS:
        used = re.compile(rf"\b{term}s?\b", re.IGNORECASE)
        first = next((each for each in body.splitlines() if used.search(words(each))), None)
        assert first is None or re.search(f"<dfn>{term}s?</dfn>", first), (term, first)


@pytest.mark.parametrize("kind", [audits.two_way, AUDITS["sorted"], large.long_names])
def test_one_figure_is_to_be_quoted_and_estimates_come_boxed_after_it(made, kind):
    page = made(kind)[1]
    before, _, box = page.partition('<div class="apart">')
    assert before.count("The figure to quote is the risk") == page.count("figure to quote") == 1
    assert "What did each round find?" in before
    assert not re.search("posterior|Chance of winning|Likely range", before)
    assert words(box).startswith("Estimates: not the audit’s result")
    assert not re.search(r"outcome is wrong is", page)


def test_a_hand_count_leaves_no_risk_to_quote(tmp_path):
    file = audits.fresh(tmp_path / "audit.db")
    hand_count(file, parse_counts([*audits.THREE, "blank=200"]), ballots=10_000)
    shown = words(report_of(file))
    assert "Risk – Risk limit 5% There is no risk to quote" in shown
    assert "figure to quote is" not in shown


def test_an_audit_with_no_name_goes_by_its_candidates(made):
    assert "<h1>Labour v Other</h1>" in made(audits.two_way)[1]


def test_claims_that_are_not_printed_are_owned_up_to(made):
    file, page = made(large.many_rivals)
    claims = file.current().sets[0].contests["Mayor"].claims
    assert len(rows(page, "Claims in Mayor")) == len(claims) > 25
    assert len(rows(page.partition('class="screen-only"')[0], "Claims in Mayor")) == 25
    assert f"leaves out {len(claims) - 25} more claims" in words(page)
