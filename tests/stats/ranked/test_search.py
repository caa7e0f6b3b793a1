"""The search for claims, against trying every order of elimination."""

from collections import Counter
from dataclasses import replace
from itertools import count, permutations
from random import Random

import pytest

from audit.contests.contest import NO_VOTE, NOT_FOUND
from audit.contests.eliminations import sureness
from audit.contests.ranked_claims import NotNextOut, suffice
from audit.contests.rankings import as_votes
from audit.errors import AuditError
from audit.ledger.contests import contest_from, logged_contest
from audit.stats.ranked.leads import RankTable
from audit.stats.ranked.search import ClaimSearch
from audit.stats.sides import Kinds
from tests.contests.build import marks, ranked, searched


def random_profile(seed):
    random = Random(seed)
    names = list("ABCDE"[: random.randint(2, 5)])
    profile = Counter()
    for _ in range(random.randint(3, 14)):
        ranking = tuple(random.sample(names, random.randint(1, len(names))))
        profile[ranking] += random.randint(1, random.choice([3, 40]))
    return names, profile


def contest_of(names, profile):
    return ranked({">".join(ranking): n for ranking, n in profile.items()}, names)


def votes(profile, name, standing):
    return sum(n for r, n in profile.items() if [c for c in r if c in standing][:1] == [name])


def strongest_against(profile, order):
    """Return the largest lead of any claim that this order of elimination would break."""
    leads = []
    for place, out in enumerate(order):
        for later in order[place + 1 :]:
            left = order[place:]
            leads.append(votes(profile, out, left) - votes(profile, later, left))
            leads.append(votes(profile, out, order) - votes(profile, later, (out, later)))
    return max(leads)


def breaks(order, claim):
    left = frozenset(order[order.index(claim.ahead) :])
    return left == claim.among if isinstance(claim, NotNextOut) else claim.behind in left


@pytest.mark.parametrize("seed", range(60))
def test_the_claims_suffice_are_all_needed_and_have_the_best_lead(seed):
    names, profile = random_profile(seed)
    contest = contest_of(names, profile)
    claims, (winner,) = contest.claims, contest.winners
    ballots = {as_votes(ranking): n for ranking, n in profile.items()}
    assert [claim.sides(ballots) for claim in claims] == [claim.reported for claim in claims]
    kinds = [*ballots, NO_VOTE, NOT_FOUND]
    for claim in claims:
        ours, theirs = Kinds(kinds).sides(claim)
        assert (ours.astype(int) - theirs).tolist() == list(map(claim.side, kinds))
    best = min(strongest_against(profile, o) for o in permutations(names) if o[-1] != winner)
    assert min(w - l for w, l in (claim.reported for claim in claims)) == best
    assert contest.reported_tie == (best == 0) != sureness(profile, contest.choices, winner)(0)

    wrong = [order for order in permutations(contest.choices) if order[-1] != winner]
    breaking = [{i for i, claim in enumerate(claims) if breaks(order, claim)} for order in wrong]
    assert all(breaking)
    contest.rule.check(contest)
    for place in range(len(claims)):
        assert {place} in breaking
        assert not suffice(claims[:place] + claims[place + 1 :], contest.choices, winner)


def test_a_log_that_lacks_a_claim_is_refused():
    contest = ranked({"Ash>Birch": 38, "Birch": 41, "Cedar>Ash": 20})
    for place in range(len(contest.claims)):
        rest = contest.claims[:place] + contest.claims[place + 1 :]
        logged = logged_contest(
            replace(contest, rule=replace(contest.rule, chosen=rest)), target=True
        )
        read = contest_from(logged, contest.ballots)
        with pytest.raises(AuditError, match="do not rule out every other winner"):
            read.rule.check(read)


@pytest.mark.parametrize("seed", range(40))
def test_a_winner_called_sure_survives_any_further_ballots(seed):
    names, profile = random_profile(seed)
    contest, random = contest_of(names, profile), Random(seed)
    totals = {">".join(ranking): n for ranking, n in profile.items()}
    spare = int(contest.rule.narrowest_lead(contest, totals)) - 1
    for _ in range(30 if spare >= 0 else 0):
        more = Counter(totals) + Counter({">".join(random.sample(names, 2)): spare})
        assert contest.rule.as_counted(contest, more).winners == contest.winners
        fewer = Counter(totals) - Counter({random.choice(list(totals)): spare})
        assert contest.rule.as_counted(contest, fewer).winners == contest.winners
    assert (spare < 0) == contest.reported_tie


def test_a_search_cut_short_gives_sound_claims_or_none():
    profile = {("A",): 50, ("B", "A"): 30, ("C", "B"): 15, ("D", "C", "B"): 4}
    table, leads = RankTable(profile, "ABCD"), []
    for steps in range(12):
        taken = count()
        found = ClaimSearch(table, 0).run(lambda steps=steps, taken=taken: next(taken) < steps)
        leads.append((min(found.blocks).lead, found.best) if found else (0, False))
    assert leads == sorted(leads) and leads[0] == (0, False) and leads[-1][1]
    assert any(lead and not best for lead, best in leads)


def test_no_time_at_all_says_how_to_go_on():
    told = []
    with pytest.raises(AuditError, match=r"more time.*by hand"):
        ranked({"Ash": 3, "Birch": 2}, seconds=0, progress=lambda *both: told.append(both))
    assert told == [(0, 0)]


def test_several_seats_are_refused_by_name():
    with pytest.raises(AuditError, match=r"Mayor: .*single transferable vote"):
        searched(["Ash", "Birch", "Cedar"], Counter({marks("Ash"): 3}), seats=2)
