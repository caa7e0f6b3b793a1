import pytest

from audit.errors import AuditError
from audit.stats.sampler import draw_sample

SEED = "64496045949432238293"


def test_known_draws():
    assert draw_sample(SEED, 1178, 10) == [317, 428, 79, 205, 173, 1056, 579, 576, 656, 527]
    assert draw_sample("06712221796172622814", 12, 12) == [2, 8, 9, 3, 12, 4, 6, 7, 1, 10, 5, 11]


def test_ballots_of_earlier_rounds_are_passed_over():
    assert draw_sample(SEED, 1178, 3, exclude=[428, 79, 5]) == [317, 205, 173]


def test_more_than_are_left_cannot_be_drawn():
    with pytest.raises(ValueError, match="3 ballots left"):
        draw_sample(SEED, 5, 4, exclude=[1, 2])


def test_a_seed_that_is_a_number_is_refused():
    with pytest.raises(AuditError, match="quotes"):
        draw_sample(int(SEED), 100, 3)
