"""Plans against whole audits."""

import pytest

from benchmarks.parliaments import MockMajority, Result, mock_seat

HELD = [Result((5000 + 150 * place, 4980 - 100 * place, 900), 20) for place in range(12)]


def parliament(pooled, needed=9, held=HELD):
    return MockMajority([mock_seat(result, pooled=pooled) for result in held], needed)


@pytest.mark.parametrize("pooled", [0, 0.2, 1])
def test_the_usual_rounds_confirm(pooled):
    audit = parliament(pooled)
    while not audit.majority.confirmed:
        planner = audit.planner()
        assert not planner.to_count
        size = planner.usual_size
        audit.play(planner.lotteries(size), size, len(audit.majority.rounds))
    assert len(audit.majority.rounds) <= (8 if pooled else 1)
