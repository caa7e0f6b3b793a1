"""A second verifier of a majority, which follows docs/evidence-format.md.

Like tests/stranger.py, on which it builds, it shares no code with the program.
"""

import bisect
import itertools
import json
import math
from fractions import Fraction

from tests import stranger
from tests.stranger import need

ACCOUNTS = {1: 0.9, 0.75: 0.06, 0.5: 0.03, 0.25: 0.01}


def national_rounds(events):
    rounds = []
    for event in events:
        kind, data = event["kind"], event["data"]
        if kind == "majority-round":
            rounds.append(data | {"first": 1 + sum(each["size"] for each in rounds)})
        elif kind == "majority-cancel":
            need("seed" not in rounds.pop(), "a seeded round was cancelled")
        elif "seed" in data:
            rounds[-1] |= {key: data[key] for key in ("seed", "seats", "units")}
    seeds = [event["data"]["seed"] for event in events if "seed" in event["data"]]
    need(len(set(seeds)) == len(seeds) and all(len(s) >= 20 for s in seeds), "a fresh seed")
    return rounds


def seats_and_entries(events):
    """Return the seats, the entries that stand, and the last event about each seat's hand count."""
    plain = [each for each in events if "seed" not in each["data"]]
    plain = [each for each in plain if each["kind"] not in ("majority-round", "boards")]
    for each in plain:
        each["data"] |= {"logged": each["number"]} if each["kind"] == "ballot" else {}
    seats, entries = stranger.replay(plain)
    of_seat, counted_in = {}, {}
    for event in events:
        data = event["data"]
        seat = data["set"] if event["kind"] == "hand-count" else of_seat.get(data.get("entry"))
        if seat:
            of_seat[event["number"]], counted_in[seat] = seat, event["number"]
    return seats, entries, counted_in


def claims_of(seat, majority):
    """Return the places of the claims that the majority needs."""
    (contest,) = seat["contests"]
    partners = set() if "ranked" in contest else set(majority["partners"].get(seat["name"], ()))
    return [i for i, claim in enumerate(stranger.claims(contest)) if not claim.loser <= partners]


def shown_right(seat, majority, entries):
    """Return whether a hand count bears the seat out, or None if it has no totals."""
    (contest,) = seat["contests"]
    ballots = max(seat["manifest_ballots"] or 0, seat["ballots_cast"] or 0)
    if (count := stranger.hand_count(seat, contest["name"], entries, ballots)) is None:
        return None
    votes, _, lost = count
    ours = {*stranger.claims(contest)[0].winner, *majority["partners"].get(seat["name"], ())}
    if "ranked" in contest:
        ours = {stranger.ranked_winner(contest), *majority["partners"].get(seat["name"], ())}
        winners = stranger.could_win(contest, votes, lost)
        return len(winners) == 1 and winners <= ours
    rival = max((n for name, n in votes.items() if name not in ours), default=0)
    return max(votes[name] for name in ours) > rival + lost


def readings(drawn, seats, entries):
    """Return a round's ballots in the order of the dice and the event that closed it, or None."""
    standing = {each["draw"]: each for each in entries if each.get("marks")}
    by_seat = sorted(range(len(drawn.get("seats", ()))), key=lambda place: drawn["seats"][place])
    entered = {place: standing.get(draw) for draw, place in enumerate(by_seat, drawn["first"])}
    if not entered or None in entered.values():
        return None
    found = []
    for place, (number, unit) in enumerate(zip(drawn["seats"], drawn["units"], strict=True)):
        need(entered[place]["set"] == number, "a draw's seat")
        (marks,) = entered[place]["marks"].values()
        found.append((number, seats[number]["records"][unit], marks))
    return found, max(each["logged"] for each in entered.values())


def play(drawn, ballots, seats, claims):
    """Score one round, ballot by ballot."""
    lotteries = {n: drawn["lotteries"].get(seat["name"]) for n, seat in seats.items()}
    unread = sum(each["unread_tickets"] for each in drawn["lotteries"].values())
    for drawn_in, kinds, marks in ballots:
        held = stranger.tickets(seats[drawn_in], lotteries[drawn_in], kinds)
        for number in filter(lotteries.get, seats):
            (contest,), (bets,) = seats[number]["contests"], lotteries[number]["bets"].values()
            for place, own in claims[number].items():
                stake, lead, excess = Fraction(bets[place]["stake"]), own["lead"], 0
                if number == drawn_in:
                    claim, kind = stranger.claims(contest)[place], kinds[contest["name"]]
                    excess = stranger.overstatement(contest, claim, kind, marks, [])
                    room = stranger.reported_and_room(contest, claim, kind)[1]
                    need(stake * room <= held, "a stake")
                    own["lead"], own["room"] = lead - excess, own["room"] - room
                for part in ACCOUNTS:
                    kept = 1 - Fraction(part) * stake * excess / held
                    own[part] += part * stake * lead / unread
                    own[part] += math.log(kept) if kept > 0 else -math.inf
        unread -= held


def look(claims, right, wrong, needed, peak):
    """Return the risk, and the logarithm of the greatest wealth since it was last below 1."""
    spare = len(claims) - needed + 1
    certain = {n for n, own in claims.items() if all(c["lead"] > c["room"] for c in own.values())}
    left = [own.values() for n, own in claims.items() if n in wrong or n not in right | certain]
    if len(left) < spare:
        return 0, 0
    balances = [
        math.log(start) + sum(sorted(min(c[part] for c in own) for own in left)[:spare])
        for part, start in ACCOUNTS.items()
    ]
    wealth = round(stranger.log_sum(balances), 12)
    peak = max(peak, wealth) if wealth >= 0 else 0
    without_lead = sum(any(c["lead"] <= 0 for c in own) for own in left)
    return 1 if without_lead >= spare else math.exp(-peak), peak


def check_draw(folder, rounds, seats):
    units, taken = {}, set()
    for number, seat in seats.items():
        stranger.check_records(folder, seat)
        _, lengths, runs = stranger.read_records(folder, seat)
        units[number] = list(zip(lengths, runs, strict=True))
    for drawn in rounds:
        ballots, held = [], []
        for number, seat in seats.items():
            if lottery := drawn["lotteries"].get(seat["name"]):
                by_run = [(n, stranger.tickets(seat, lottery, run)) for n, run in units[number]]
                own = [each for length, each in by_run for _ in range(length)]
                unread = sum(t for i, t in enumerate(own, 1) if (number, i) not in taken)
                need(unread == lottery["unread_tickets"], "the number of tickets")
                ballots += ((number, unit) for unit in range(1, len(own) + 1))
                held += own
        read = {1 + bisect.bisect_left(ballots, each) for each in taken & set(ballots)}
        ends = list(itertools.accumulate(held))
        picked = [
            ballots[n - 1] for n in stranger.pick(drawn.get("seed"), drawn["size"], ends, read)
        ]
        logged = zip(drawn.get("seats", ()), drawn.get("units", ()), strict=True)
        need(picked == list(logged), "the draw")
        taken.update(picked)


def verify(folder):
    """Return the risk, once the summary is held to it."""
    events, head = stranger.read_log(folder)
    summary = json.loads((folder / "summary.json").read_text())
    need(summary["head"] == head, "the last fingerprint")
    (majority,) = (each["data"] for each in events if each["kind"] == "majority")
    majority = {"partners": {}, "unopposed": []} | majority
    rounds, (seats, entries, counted_in) = national_rounds(events), seats_and_entries(events)
    if all((folder / f"records-{number}.csv").exists() for number in seats):
        check_draw(folder, rounds, seats)
    counts = {number: shown_right(seat, majority, entries) for number, seat in seats.items()}
    right, wrong = ({n for n in seats if counts[n] is shown} for shown in (True, False))
    claims = {}
    for number, seat in seats.items():
        leads = seat["comparison"]["contests"][0]["leads"]
        claims[number] = {
            place: dict.fromkeys(ACCOUNTS, 0) | {k: Fraction(v) for k, v in leads[place].items()}
            for place in claims_of(seat, majority)
        }
    needed, peak, by_round = majority["needed"] - len(majority["unopposed"]), 0, []
    for drawn in rounds:
        if closed := readings(drawn, seats, entries):
            by_then = {number for number in right if counted_in[number] < closed[1]}
            _, peak = look(claims, by_then, wrong, needed, peak)
            play(drawn, closed[0], seats, claims)
            risk, peak = look(claims, by_then, wrong, needed, peak)
            by_round.append(risk)
    is_lost = len(seats) - len(wrong) < needed
    risk = 1 if is_lost else look(claims, right, wrong, needed, peak)[0]
    (said,) = summary["contests"]
    stated = zip([*by_round, risk], [*said["risk_by_round"], said["risk"]], strict=True)
    need(all(math.isclose(*pair, rel_tol=1e-6) for pair in stated), f"risks {by_round}, {risk}")
    need((risk <= Fraction(seats[1]["risk_limit"])) == (said["verdict"] == "confirmed"), "verdict")
    need(is_lost == (said["verdict"] == "not-confirmed"), "verdict")
    return risk
