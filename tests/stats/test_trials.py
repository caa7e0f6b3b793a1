"""Simulated draws, against the hypergeometric law."""

import numpy as np
import pytest
from scipy.stats import hypergeom

from audit.stats.probability.trials import Groups
from audit.stats.probability.urn import REMOVE


@pytest.mark.parametrize("kinds", [90, 400])
@pytest.mark.parametrize("sizes", [(0, 7), (100, 170), (260, 261)])
def test_each_tally_is_hypergeometric_however_many_groups_there_are(kinds, sizes):
    random = np.random.default_rng(1)
    weights = random.integers(1, 7, kinds)
    members = random.random((4, kinds)) < [[0.02], [0.3], [0.7], [1]]
    draws = np.tile(sizes, 2_000)
    tallies = Groups(weights.astype(float).tolist(), REMOVE, members).draw(random, draws)
    assert (tallies[-1] == draws).all()
    for size in sizes:
        for tally, weight in zip(tallies[:, draws == size], members @ weights, strict=True):
            counts = np.arange(size + 1)
            share_up_to = (tally <= counts[:, None]).mean(axis=1)
            exact = hypergeom.pmf(counts, weights.sum(), weight, size).cumsum()
            assert share_up_to == pytest.approx(exact, abs=0.04)
