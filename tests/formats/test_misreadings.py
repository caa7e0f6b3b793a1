import shutil

import pytest

from tests.formats.test_formats import HERE

MISREAD = {
    "approved-and-rejected": "enough to hide a rival",
    "candidate-called-blank": "may have meant Mark Blank",
    "choice-called-no-vote": "may have meant No",
    "typed-words-as-candidates": "for a candidate",
}


def flags_in(office, kept):
    shutil.copy(HERE / "0002" / kept / "audit.db", office.folder)
    return [" ".join(each["flags"]) for each in office.json("status")["contests"]]


@pytest.mark.parametrize("kept", MISREAD)
def test_a_word_that_was_taken_in_the_wrong_sense_is_flagged(office, kept):
    assert all(MISREAD[kept] in flags for flags in flags_in(office, kept))


@pytest.mark.parametrize("kept", ["lumps-and-uncontested", "thresholds", "several-seats"])
def test_a_sound_audit_is_not_flagged(office, kept):
    assert not any(flags_in(office, kept))


def test_a_contest_that_was_added_twice_is_flagged(office):
    first, second = flags_in(office, "contest-added-twice")
    assert not first and "second try" in second
