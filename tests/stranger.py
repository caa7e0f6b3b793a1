"""A second verifier, which follows docs/evidence-format.md and the pages on the method.

It uses the standard library only and shares no code with the program: `python stranger.py DIR`.
"""

import bisect
import csv
import hashlib
import itertools
import json
import math
import re
import struct
import sys
from collections import Counter
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import NamedTuple

LOST = ({"not-found"}, {"undecided"})
HALF = Fraction(1, 2)
# The skipped ranks that end a ballot, whether an overvote does, and whether repeats go first.
CLEANING = {
    "san-francisco": (None, True, False),
    "maine": (2, True, False),
    "minneapolis": (None, False, False),
    "colorado": (1, True, True),
}


class Claim(NamedTuple):
    winner: set
    loser: set
    f: Fraction
    reported: list | None  # The votes on each side.
    among: list | None = None  # In a ranked contest, those still in.


def canonical(value):
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def sha(content):
    return hashlib.sha256(content).hexdigest()


def need(condition, what):
    if not condition:
        raise SystemExit(f"MISMATCH: {what}")


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    return [[re.sub(r"^'(?='*[=+\-@\t\r])", "", cell) for cell in row] for row in rows]


def read_log(folder):
    events, previous = [], "0" * 64
    for number, line in enumerate((folder / "log.jsonl").read_bytes().splitlines(), 1):
        event = json.loads(line)
        need(canonical(event) == line and event["number"] == number, f"line {number}")
        if event.keys() == {"hash", "number"}:
            previous = event["hash"]
            events.append(event | {"kind": "withheld", "data": {}})
            continue
        need(event["previous"] == previous, f"the chain at line {number}")
        previous = sha(line)
        events.append(event)
    return events, previous


def areas_of(ballot_set):
    return {each["name"]: each for each in ballot_set.get("areas", ())}


def first_free_draw(sets, own):
    free = [1]
    for other in sets.values():
        if other["rounds"] and (other is own or areas_of(own).keys() & areas_of(other)):
            last = other["rounds"][-1]
            free.append(last["first"] + last["size"] + last["every_area"] * len(areas_of(other)))
    return max(free)


def replay(events):
    """Return each set with its rounds, and the entries that stand."""
    sets, entries, roots, seeds = {}, {}, {}, {}
    for event in events:
        kind, data, number = event["kind"], event["data"], event["number"]
        rounds = sets[data["set"]]["rounds"] if data.get("set") in sets else None
        if kind == "set-up":
            sets[data["set"]] = data | {"rounds": [], "by_hand": set(), "records": {}}
        elif kind == "round":
            earlier = rounds[data["repeats"] - 1] if "repeats" in data else {"seed": None}
            own = {"first": first_free_draw(sets, sets[data["set"]]), "opened": number}
            own["every_area"] = "every_area" in data and "repeats" not in data
            rounds.append(earlier | data | own | {"extras": [], "boards": []})
            roots[number] = rounds[-1]
        elif kind == "cancel":
            need(rounds.pop()["seed"] is None, "a seeded round was cancelled")
        elif kind == "seed":
            need(len(rounds) == data["round"] and rounds[-1]["seed"] is None, "size before seed")
            rounds[-1].update(data)
            roots[number] = rounds[-1]
        elif kind == "boards":
            rounds[-1]["boards"] = data.get("boards", [])
        elif kind == "records":
            for i, unit in enumerate(data["units"]):
                logged = data["contests"].items()
                sets[data["set"]]["records"][unit] = {
                    n: c["kinds"][c["codes"][i]] for n, c in logged
                }
        elif kind == "second-reading":
            ours = (e for e in entries.values() if not e["void"] and e["set"] == data["set"])
            first = next(e for e in ours if e.get("draw") == data["draw"])
            roots[number] = amend(first, data, sets, entries)
        elif kind == "hand-count-start":
            sets[data["set"]]["by_hand"].add(data["contest"])
            last = rounds[-1] if rounds else {"seed": True}
            used = any(
                e["set"] == data["set"] and e.get("round") == len(rounds) for e in entries.values()
            )
            if not (last["seed"] or used) and set(last["contests"]) <= sets[data["set"]]["by_hand"]:
                rounds.pop()
        elif kind in ("tally", "ballot", "hand-count"):
            entries[number] = roots[number] = dict(data, kind=kind, void=False)
        elif kind == "void":
            roots[data["entry"]]["void"] = True
        elif kind == "correction":
            roots[number] = amend(roots[data["entry"]], data, sets, entries)
        if "seed" in data:
            roots[number] |= {"extras": data.get("extras", []), "boards": []}
            rolled = seeds.setdefault(data["seed"], number)
            fresh = rolled == number or (data.get("shared") and roots[number]["opened"] < rolled)
            need(fresh and len(data["seed"]) >= 20, "a fresh seed")
    return sets, [entry for entry in entries.values() if not entry["void"]]


def amend(entry, data, sets, entries):
    if "marks" in data:
        for other in entries.values():
            if (other["set"], other.get("draw")) == (entry["set"], entry["draw"]):
                other["marks"] = {k: v for k, v in other["marks"].items() if k not in data["marks"]}
        entry["marks"] |= data["marks"]
        return entry
    if "counts" in data:
        read = sets[entry["set"]]["rounds"][entry["round"] - 1]
        own = [e for e in entries.values() if not e["void"]]
        if not read["committed"] and readings(own, read, entry["contest"]).total() == read["size"]:
            read["size"] += sum(r["ballots"] for r in data["counts"]) - sum(
                r["ballots"] for r in entry["counts"]
            )
    entry.update({k: v for k, v in data.items() if k not in ("entry", "reason")})
    return entry


def readings(entries, read, contest):
    counts = Counter({("not-found",): read.get("lost", 0)})
    for entry in entries:
        if (entry["set"], entry.get("round")) == (read["set"], read["round"]):
            if entry["kind"] == "tally" and entry["contest"] == contest:
                counts.update({tuple(row["marks"]): row["ballots"] for row in entry["counts"]})
            elif contest in entry.get("marks", ()) and entry["draw"] < read["first"] + read["size"]:
                marks = entry["marks"][contest]
                counts[tuple(marks) if isinstance(marks, list) else ("a batch",)] += 1
    return counts


def pick(seed, size, ends, taken):
    """`ends` has the number of each unit's last ticket."""
    numbers, i = [], 0
    while seed and len(numbers) < size:
        i += 1
        ticket = 1 + int(sha(f"{seed},{i}".encode()), 16) % ends[-1]
        number = 1 + bisect.bisect_left(ends, ticket)
        if number not in taken:
            taken.add(number)
            numbers.append(number)
    return numbers


def area_at(ballot_set, ballot):
    for name, area in areas_of(ballot_set).items():
        ballot -= area["listed"]
        if ballot <= 0:
            return name
    return ""


def check_extras(ballot_set, read, starts):
    """`starts` has the number of each unit's first ballot."""
    busy = {area_at(ballot_set, starts[number - 1]) for number in read["numbers"]}
    extras, before = [], 0
    for name, area in areas_of(ballot_set).items():
        if read["every_area"] and read["seed"] and area["listed"] and name not in busy:
            place = 1 + int(sha(f"{read['seed']},{name}".encode()), 16) % area["listed"]
            extras.append(bisect.bisect_right(starts, before + place))
        before += area["listed"]
    need(extras == read["extras"], "the extra draws")


def check_draws(folder, ballot_set, ballots, areas):
    rows = table(folder / "batches.csv")[1:]
    batches = [[*row[1:6], int(row[6])] for row in rows if int(row[0]) == ballot_set["set"]]
    need(sha(canonical(batches)) == ballot_set["batches_sha256"], "the batches")
    header, *rows = table(folder / f"draws-{ballot_set['set']}.csv")
    at = header.index("Batch Name")
    whole = "Ballot Number" not in header
    listed = {int(r[0]): (int(r[2]), r[at], 1 if whole else int(r[at + 1])) for r in rows}
    cells = {int(row[0]): dict(zip(header, row, strict=True)) for row in rows}
    sizes = [b[5] for b in batches if b[5]]
    starts = list(itertools.accumulate(sizes, initial=1)) if whole else range(1, ballots + 1)
    drawn, draws = [], []
    for read in ballot_set["rounds"]:
        if "comparison" in ballot_set:
            read["numbers"] = read.get("units", [])
        elif "repeats" in read:
            read["numbers"] = ballot_set["rounds"][read["repeats"] - 1]["numbers"]
        else:
            read["numbers"] = pick(read["seed"], read["size"], range(1, ballots + 1), set(drawn))
        drawn += read["numbers"]
        check_extras(ballot_set, read, starts)
        draws += (
            (*pair, read) for pair in enumerate(read["numbers"] + read["extras"], read["first"])
        )
        read["lost"] = sum(number > sum(b[5] for b in batches) for number in read["numbers"])
    need(len(listed) == len(draws), "the number of draws")
    for draw, number, read in draws:
        position, name = starts[number - 1], "(not in the manifest)"
        area = area_at(ballot_set, position)
        need(cells[draw].get("Area", "") == area or not areas_of(ballot_set), f"draw {draw}'s area")
        if area and read["boards"]:
            need(int(cells[draw]["Audit Board"]) // 100 == 1 + areas.index(area), "a board's area")
        for batch in batches:
            if position <= batch[5]:
                name = batch[4]
                break
            position -= batch[5]
        need(listed[draw] == (number, name, position), f"draw {draw}")


def totals_of(contest):
    votes = {c["name"]: c["reported"] for c in contest["candidates"]}
    return votes if contest["two_way"] else votes | {"write-in": contest["write_ins"]}


def people_in(contest):
    return [c["name"] for c in contest["candidates"] if not c["lump"]]


def claim_on(votes, winner, loser, f=HALF):
    if None in votes.values():
        return Claim(winner, loser, f, None)
    return Claim(winner, loser, f, [sum(votes[n] for n in side) for side in (winner, loser)])


def over(votes, name, f):
    return claim_on(votes, {name}, set(votes) - {name}, f)


def under(votes, name, f):
    return claim_on(votes, set(votes) - {name}, {name}, 1 - f)


def spare(claim):
    return claim.reported[0] * (1 - claim.f) / claim.f - claim.reported[1]


def divisor(rule, seat):
    if seat == 1:
        return Fraction(rule["first_divisor"])
    return Fraction(seat if rule["divisors"] == "dhondt" else 2 * seat - 1)


def seats_by(contest, votes):
    rule, seats = contest["party_list"], Counter()
    least = Fraction(rule["minimum"] or 0) * sum(votes.values())
    parties = [name for name in people_in(contest) if votes[name] >= least]
    for _ in range(contest["seats"]):
        seats[max(parties, key=lambda name: votes[name] / divisor(rule, seats[name] + 1))] += 1
    return Counter(dict(seats.most_common()))


def list_claims(contest, votes):
    rule, seats = contest["party_list"], seats_by(contest, votes)
    minimum = Fraction(rule["minimum"] or 0)
    found = [over(votes, name, minimum) for name in seats if minimum]
    for rival in votes:
        theirs = divisor(rule, seats[rival] + 1)
        ours = {name: divisor(rule, seats[name]) for name in seats if name != rival}
        pairs = [claim_on(votes, {name}, {rival}, d / (d + theirs)) for name, d in ours.items()]
        if votes[rival] < minimum * sum(votes.values()):
            short = under(votes, rival, minimum)
            if not pairs or spare(short) > min(map(spare, pairs)):
                pairs = [short]
        found += pairs
    return found


def claims(contest, votes=None):
    votes = votes or totals_of(contest)
    leaders = sorted(people_in(contest), key=lambda n: -(votes[n] or 0))
    if "ranked" in contest:
        return [
            Claim({each["winner"]}, {each["loser"]}, HALF, each["reported"], each["among"])
            for each in contest["ranked"]["claims"]
        ]
    if "party_list" in contest:
        return list_claims(contest, votes)
    if contest["threshold"]:
        t, yes = Fraction(contest["threshold"]), contest["proposal"]
        passed = contest["two_way"] or votes[yes] > t * sum(votes.values())
        return [over(votes, yes, t) if passed else under(votes, yes, t)]
    if "runoff" in contest and 2 * votes[leaders[0]] > sum(votes.values()):
        return [over(votes, leaders[0], HALF)]
    winners = leaders[: 2 if "runoff" in contest else contest["seats"]]
    pairs = [claim_on(votes, {w}, {l}) for w in winners for l in votes if l not in winners]
    return pairs + [under(votes, name, HALF) for name in winners if "runoff" in contest]


def ranked_winner(contest):
    return contest["ranked"]["rounds"][-1][0][0]


def check_claims_suffice(contest):
    """No order of elimination that the claims allow may end with another winner."""
    everyone, logged = frozenset(totals_of(contest)), contest["ranked"]["claims"]

    def may_go_out(name, standing):
        own = (each for each in logged if each["winner"] == name and each["loser"] in standing)
        return not any(each["among"] is None or set(each["among"]) == standing for each in own)

    @cache
    def reached(standing):
        wider = ((name, standing | {name}) for name in everyone - standing)
        return standing == everyone or any(may_go_out(n, s) and reached(s) for n, s in wider)

    rivals = everyone - {ranked_winner(contest)}
    need(not any(reached(frozenset({name})) for name in rivals), "claims that rule out all others")


def uncontested(contest):
    if "party_list" in contest:
        return len(contest["candidates"]) == 1 and not contest["write_ins"]
    if len(contest["candidates"]) > contest["seats"]:
        return False
    last = min(c["reported"] for c in contest["candidates"])
    return not contest["write_ins"] or 10 * contest["write_ins"] < last


def votes_on(contest, marks):
    valid = [mark for mark in marks if mark != "invalid-write-in"]
    return set(valid) if len(valid) <= contest["votes_allowed"] else set()


def cleaned(contest, marks):
    skips_that_end, overvote_ends, repeats_go_first = CLEANING[contest["ranked"]["rules"]]
    ranks, ranking, skips = [[]], [], 0
    for mark in marks:
        if mark == ">":
            ranks.append([])
        elif mark not in ("blank", "absent"):
            ranks[-1].append(mark)
    for rank in ranks:
        if repeats_go_first:
            rank = [mark for mark in rank if mark not in ranking or mark == "write-in"]
        skips = 0 if rank else skips + 1
        valid = [mark for mark in rank if mark != "invalid-write-in"]
        overvote = len(valid) > 1 or valid == ["overvote"]
        if skips == skips_that_end or (overvote and overvote_ends):
            break
        if not overvote:
            ranking += [mark for mark in valid if mark not in ranking]
    return ranking


def ranked_vote(ranking, claim):
    """Return whom a ranking counts for, among those whom a claim leaves in."""
    standing = claim.among or claim.winner | claim.loser
    top = [name for name in ranking if name in standing][:1]
    if claim.among is None and top != ranking[:1]:
        return set(top) - claim.winner  # Only a first choice counts for the winning side.
    return set(top)


def sides(contest, counts, claim):
    winner, loser, w, l = claim.winner, claim.loser, 0, 0
    for marks, count in counts.items():
        votes = votes_on(contest, marks)
        if "ranked" in contest:
            votes = ranked_vote(cleaned(contest, marks), claim)
        if contest["two_way"] and not votes & winner:
            votes = loser
        for_l = set(marks) in LOST or bool(votes & loser)
        w += count * (bool(votes & winner) and not for_l)
        l += count * (for_l and not votes & winner)
    return w, l


def falling(x, k):
    return sum(math.log(x - i) for i in range(k)) if k == 0 or x - k + 1 > 0 else -math.inf


def log_beta(a, b):
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def log_sum(terms):
    top = max(terms)
    return top if top == -math.inf else top + math.log(sum(math.exp(t - top) for t in terms))


def bound(ballots, drawn, n, delta):
    low, high = max(n * ballots // drawn, n), ballots - (drawn - n)
    line = math.log(delta) + log_beta(1 + n, 1 + drawn - n) + falling(ballots, drawn)
    while low < high:
        mid = (low + high + 1) // 2
        above = falling(mid, n) + falling(ballots - mid, drawn - n) > line
        low, high = (mid, high) if above else (low, mid - 1)
    return low


def look_risk(method, limit, ballots, f, reported, totals, brought, committed):
    (w, l, drawn), n = totals, totals[0] + totals[1]
    own = method == "beta-binomial"
    delta = limit / 100 if own else 0
    u = bound(ballots, drawn, n, delta) if own else math.inf
    if w > f * u:
        return delta
    if not (w > f * n and w * (w - 1) / f + l * (l - 1) / (1 - f) >= n * (n - 1)):
        return 1
    p = Fraction(reported[0], sum(reported)) if reported else None
    if not own and p == 1 and l:
        return 1
    s = 16 * f * (1 - f) / (p - f) ** 2 if p else 0
    a, b = 1 + s * (p or 0), 1 + s * (1 - (p or 0))

    def power(share, i, j):
        return i * math.log(share) + (j and (j * math.log(1 - share) if share < 1 else -math.inf))

    def tie(i, j):
        if not own:
            return power(f, i, j)
        return (
            -math.inf if i > f * u else falling(f * u, i) + falling((1 - f) * u, j) - falling(u, n)
        )

    def bet(i, j):
        return log_beta(a + i, b + j) - log_beta(a, b) if own else power(p, i, j)

    k, m = brought[0], sum(brought)
    tail = range(m - k + 1) if committed and method != "bravo" else [0]
    above, below = (
        log_sum([math.log(math.comb(m, k + j)) + part(w + j, l - j) for j in tail])
        for part in (tie, bet)
    )
    return min(1, delta + math.exp(min(above - below, 1)))


def hand_count(ballot_set, name, entries, ballots):
    """Return the votes, the ballots counted and those not found, once every area's are in."""
    ours = ("hand-count", ballot_set["set"], name)
    counts = {e.get("area"): e for e in entries if (e["kind"], e["set"], e.get("contest")) == ours}
    holds = {n: max(a["listed"], a.get("cast", 0)) for n, a in areas_of(ballot_set).items()}
    if not counts or (None not in counts and counts.keys() != holds.keys()):
        return None
    votes, counted, lost = Counter(), 0, 0
    for area, count in counts.items():
        votes.update(count["votes"])
        counted += count["ballots"]
        lost += max(holds.get(area, ballots) - count["ballots"], count["lost"])
    return votes, counted, max(lost, ballots - counted)


def could_win(contest, votes, lost):
    """Return all who could win a ranked count, if `lost` more ballots were marked in any way."""
    rankings = [(text.split(">"), count) for text, count in votes.items()]

    def tally(standing):
        totals = dict.fromkeys(standing, 0)
        for ranking, count in rankings:
            for name in [name for name in ranking if name in standing][:1]:
                totals[name] += count
        return totals

    @cache
    def winners(standing):
        totals = tally(standing)
        top = max(totals, key=totals.get)
        if all(tally({top, name})[name] + lost < totals[top] for name in standing - {top}):
            return frozenset({top})
        weakest = (name for name in standing if totals[name] <= min(totals.values()) + lost)
        return frozenset().union(*(winners(standing - {name}) for name in weakest))

    return winners(frozenset(totals_of(contest)))


def line_is_enough(contest, claim):
    """Exactly half is no majority, and exactly the minimum is enough."""
    totals = totals_of(contest)
    if "runoff" in contest:
        return any(claim[:3] == under(totals, name, HALF)[:3] for name in claim[1])
    minimum = contest.get("party_list", {}).get("minimum")
    return bool(minimum) and any(
        claim[:3] == over(totals, name, Fraction(minimum))[:3] for name in claim[0]
    )


def is_sure(contest, claim, lost):
    return spare(claim) > lost or (spare(claim) == lost and line_is_enough(contest, claim))


def by_hand(ballot_set, contest, entries, ballots):
    """Return whether a hand count has confirmed the contest."""
    count = hand_count(ballot_set, contest["name"], entries, ballots)
    if count is None:
        return False
    votes, counted, lost = count
    if "ranked" in contest:
        return could_win(contest, votes, lost) == {ranked_winner(contest)}
    if "party_list" in contest:
        votes = {name: votes[name] for name in totals_of(contest)}
        same = seats_by(contest, votes) == seats_by(contest, totals_of(contest))
        return same and all(is_sure(contest, c, lost) for c in claims(contest, votes))
    for claim in claims(contest):
        winner, loser, f, *_ = claim
        w, l = (sum(votes[n] for n in side) for side in (winner, loser))
        l = counted - w if contest["two_way"] else l
        needed = f * (w + l + lost)
        if w < needed or (w == needed and not line_is_enough(contest, claim)):
            return False
    return True


def has_its_extras(entries, read, name):
    ours = (e for e in entries if (e["set"], e.get("round")) == (read["set"], read["round"]))
    draws = [entry["draw"] for entry in ours if name in entry.get("marks", ())]
    return sum(draw >= read["first"] + read["size"] for draw in draws) == len(read["extras"])


def sample(ballot_set, name, entries):
    """Yield the rounds that count for a contest, in the order of their dice, with all readings."""
    read_in = {}
    for read in ballot_set["rounds"]:
        counts = {each: readings(entries, read, each) for each in read["contests"]}
        awaited = set(counts) - ballot_set["by_hand"]
        full = (
            counts[n].total() == read["size"] and has_its_extras(entries, read, n) for n in awaited
        )
        if name in counts and all(full):
            read_in[read.get("repeats", read["round"])] = read, counts
    for drawn in ballot_set["rounds"]:
        if drawn["round"] in read_in:
            yield read_in[drawn["round"]]
        elif drawn["seed"] and "repeats" not in drawn:
            return  # The contest skipped these ballots.


def polled_risk(ballot_set, contest, claim, closed, ballots):
    _, loser, f, reported, _ = claim
    limit = float(Fraction(ballot_set["risk_limit"]))
    method = "beta-binomial" if loser == {"write-in"} else ballot_set["method"]
    risk, w, l, drawn = 1, 0, 0, 0
    for read, every in closed:
        counts = every[contest["name"]]
        brought = sides(contest, counts, claim)
        w, l, drawn = w + brought[0], l + brought[1], drawn + counts.total()
        if drawn == ballots:
            risk = int(w <= f * (w + l))
        elif w + l and w <= f * (w + l):
            risk = 1  # The sample stands against the claim, which withdraws any confirmation.
        else:
            look = (w, l, drawn), brought, read["committed"]
            risk = min(risk, look_risk(method, limit, ballots, f, reported, *look))
    return risk


def score(claim, totals):
    winner, loser, f, *_ = claim
    w, l = (sum(totals.get(name, 0) for name in side) for side in (winner, loser))
    return w * (f.denominator - f.numerator) - l * f.numerator


def card_score(contest, claim, marks):
    w, l = sides(contest, {tuple(marks): 1}, claim)
    return w * (claim[2].denominator - claim[2].numerator) - l * claim[2].numerator


def reported_and_room(contest, claim, kind):
    p, q = claim[2].as_integer_ratio()
    ballots = {"card": 1, "outside": 0}.get(kind["type"], kind.get("ballots"))
    if kind["type"] == "card":
        marks = kind["votes"]
        if "ranked" in contest and marks:
            marks = re.split("(>)", max(marks, key=len))
        reported = card_score(contest, claim, marks)
    elif "totals" in kind:
        reported = min(max(score(claim, kind["totals"]), -p * ballots), (q - p) * ballots)
    else:
        reported = -p * ballots
    if kind["type"] == "pool":
        reported, ballots = Fraction(reported, ballots), 1
    return reported, reported + p * ballots


def overstatement(contest, claim, kind, read, mixed):
    reported, room = reported_and_room(contest, claim, kind)
    if kind["type"] == "outside":
        return 0
    if read in (["not-found"], ["undecided"]) or (kind.get("counted") and read == ["absent"]):
        return room
    if isinstance(read, list):
        return reported - card_score(contest, claim, read)
    together, votes = [kind, *mixed], dict(read["votes"])
    decided = read["ballots"] - read.get("undecided", 0)
    if contest["two_way"]:
        votes["Other"] = decided - votes.get(contest["candidates"][0]["name"], 0)
    lost = max(sum(each.get("ballots", 0) for each in together), read["ballots"]) - decided
    reported = sum(reported_and_room(contest, claim, each)[0] for each in together)
    return min(max(reported - score(claim, votes) + lost * claim[2].numerator, 0), room)


def tickets(ballot_set, lottery, kinds):
    most = lottery["least"]
    for contest in ballot_set["contests"]:
        bets = lottery["bets"].get(contest["name"], ())
        for claim, logged in zip(claims(contest), bets, strict=False):
            kind, bet = kinds[contest["name"]], {k: Fraction(v) for k, v in logged.items()}
            if kind["type"] == "outside":
                continue
            mean, room = reported_and_room(contest, claim, kind)
            by_room = max(bet["stake"] * room, bet["base"] + bet["per_room"] * room)
            most = max(most, math.ceil(by_room))
            if kind["type"] == "pool":
                p, q = claim[2].as_integer_ratio()
                w, l = (sum(kind["totals"].get(n, 0) for n in side) for side in claim[:2])
                variance = Fraction(w * (q - p) ** 2 + l * p**2, kind["ballots"]) - mean**2
                most = max(most, math.isqrt(int(bet["per_spread"] ** 2 * max(variance, 0))))
    return most


def readings_by_unit(ballot_set, name, entries, read):
    ours = (e for e in entries if e["set"] == read["set"] and name in e.get("marks", ()))
    marks = {entry["draw"]: entry["marks"][name] for entry in ours}
    return [(unit, marks[draw]) for draw, unit in enumerate(read["units"], read["first"])]


def claim_risk(ballot_set, contest, place, start, rounds):
    """Play one claim's accounts. Each round is given with its units and their readings."""
    name, claim, records = contest["name"], claims(contest)[place], ballot_set["records"]
    lead, unread_room, peak = Fraction(start["lead"]), Fraction(start["room"]), 1
    accounts = {1: 0.9, 0.75: 0.06, 0.5: 0.03, 0.25: 0.01}
    if ballot_set["method"] == "kaplan-markov":
        accounts = {1: 1}
    for read, units in rounds:
        lottery, unread = read["lottery"], read["lottery"]["unread_tickets"]
        stake = Fraction(lottery["bets"][name][place]["stake"]) if name in lottery["bets"] else 0
        for unit, marks in units:
            kind, held = records[unit][name], tickets(ballot_set, lottery, records[unit])
            others = marks.get("mixed_with", ()) if isinstance(marks, dict) else ()
            excess = overstatement(contest, claim, kind, marks, [records[n][name] for n in others])
            room = reported_and_room(contest, claim, kind)[1]
            need(stake * room <= held, f"the stake on unit {unit}")
            for part in accounts if lead <= unread_room else ():
                if below := 1 - part * stake * lead / unread:
                    accounts[part] *= (1 - part * stake * excess / held) / below
            peak = max(peak, sum(accounts.values())) if sum(accounts.values()) >= 1 else 1
            lead, unread_room, unread = lead - excess, unread_room - room, unread - held
    if lead > unread_room:
        return 0
    return 1 / peak if lead > 0 else 1


def compared_risk(ballot_set, contest, entries, closed):
    name = contest["name"]
    rounds = [(read, readings_by_unit(ballot_set, name, entries, read)) for read in closed]
    kinds = (ballot_set["records"][unit][name] for _, units in rounds for unit, _ in units)
    if all(kind["type"] == "outside" for kind in kinds):
        return 1
    basis = next(each for each in ballot_set["comparison"]["contests"] if each["name"] == name)
    return max(claim_risk(ballot_set, contest, *each, rounds) for each in enumerate(basis["leads"]))


def read_records(folder, ballot_set):
    """Return the index, and each run's length and kinds, once they are held to the logged hash."""
    basis, stem = ballot_set["comparison"], f"records-{ballot_set['set']}"
    content = (folder / f"{stem}.json").read_bytes()
    need(sha(content) == basis["units_sha256"], "the kinds of record")
    index, (header, *rows) = json.loads(content), table(folder / f"{stem}.csv")
    lengths, runs = [int(row[1]) for row in rows], [{} for _ in rows]
    packed = sha(struct.pack(f"<{len(rows)}q", *lengths))
    need(packed == index["lengths"] if index["lengths"] else set(lengths) == {1}, "the runs")
    for column, each in enumerate(index["contests"], 2):
        codes = [int(row[column].partition(":")[0]) for row in rows]
        width = "B" if len(each["kinds"]) <= 2**8 else "H" if len(each["kinds"]) <= 2**16 else "I"
        need(sha(struct.pack(f"<{len(rows)}{width}", *codes)) == each["codes"], "the records")
        for run, code in zip(runs, codes, strict=True):
            run[header[column]] = each["kinds"][code]
    return index, lengths, runs


def check_records(folder, ballot_set):
    index, lengths, runs = read_records(folder, ballot_set)
    contests = {each["name"]: each for each in ballot_set["contests"]}
    for logged, each in zip(ballot_set["comparison"]["contests"], index["contests"], strict=True):
        contest = contests[logged["name"]]
        for claim, start in zip(claims(contest), logged["leads"], strict=True):
            lead, room = -each["undrawn"] * claim[2].numerator, 0
            for length, run in zip(lengths, runs, strict=True):
                own = reported_and_room(contest, claim, run[logged["name"]])
                lead, room = lead + length * own[0], room + length * own[1]
            need((lead, room) == (Fraction(start["lead"]), Fraction(start["room"])), "a lead")
    units = [run for length, run in zip(lengths, runs, strict=True) for _ in range(length)]
    need(all(units[n - 1] == own for n, own in ballot_set["records"].items()), "a logged record")
    taken = set()
    for read in (each for each in ballot_set["rounds"] if "repeats" not in each):
        by_run = [tickets(ballot_set, read["lottery"], run) for run in runs]
        held = [t for length, t in zip(lengths, by_run, strict=True) for _ in range(length)]
        ends = list(itertools.accumulate(held))
        unread = ends[-1] - sum(held[n - 1] for n in taken)
        need(unread == read["lottery"]["unread_tickets"], "the number of tickets")
        need(pick(read["seed"], read["size"], ends, taken) == read.get("units", []), "the draw")


def risk_of(ballot_set, contest, entries, ballots):
    name = contest["name"]
    on_a_line = [claim for claim in claims(contest) if claim.reported and spare(claim) <= 0]
    if not all(line_is_enough(contest, claim) for claim in on_a_line):
        return 1
    if name in ballot_set["by_hand"]:
        return 0 if by_hand(ballot_set, contest, entries, ballots) else 1
    if on_a_line:
        return 1
    closed = list(sample(ballot_set, name, entries))
    for _, counts in closed:
        if counts[name]["not-found",] < max(each["not-found",] for each in counts.values()):
            return 1
    if "comparison" in ballot_set:
        return compared_risk(ballot_set, contest, entries, [read for read, _ in closed])
    return max(polled_risk(ballot_set, contest, c, closed, ballots) for c in claims(contest))


def verify(folder):
    events, head = read_log(folder)
    summary = json.loads((folder / "summary.json").read_text())
    need(summary["format"] in (2, 3), "this verifier reads formats 2 and 3")
    need(summary["head"] == head, "the last fingerprint")
    for line in (folder / "checksums.txt").read_text().splitlines():
        need(sha((folder / line[66:]).read_bytes()) == line[:64], line[66:])
    stated = {(each["set"], each["name"]): each for each in summary["contests"]}
    sets, entries = replay(events)
    named = [e["data"]["areas"] for e in events if e["kind"] == "open-set-up"]
    areas = list(dict.fromkeys(itertools.chain(*named, *map(areas_of, sets.values()))))
    need(summary["withheld"] == sum(e["kind"] == "withheld" for e in events), "withheld entries")
    for ballot_set in sets.values():
        ballots = max(ballot_set["manifest_ballots"] or 0, ballot_set["ballots_cast"] or 0)
        seeded = {bool(read["seed"]) for read in ballot_set["rounds"][:-1]}
        need(len(seeded) <= 1, "seeded in all rounds or none")
        check_draws(folder, ballot_set, ballots, areas)
        if (folder / f"records-{ballot_set['set']}.csv").exists():
            check_records(folder, ballot_set)
        for contest in ballot_set["contests"]:
            said = stated[ballot_set["name"], contest["name"]]
            if "ranked" in contest:
                check_claims_suffice(contest)
            if uncontested(contest) and contest["name"] not in ballot_set["by_hand"]:
                need(said["verdict"] == "uncontested", f"{contest['name']}: verdict")
                continue
            risk = risk_of(ballot_set, contest, entries, ballots)
            need(math.isclose(risk, said["risk"], rel_tol=1e-6), f"{contest['name']}: risk {risk}")
            confirmed = risk <= Fraction(ballot_set["risk_limit"])
            need(confirmed == (said["verdict"] == "confirmed"), f"{contest['name']}: verdict")
    if summary["withheld"]:
        print("Entries are withheld, so no verdict is final.")
    return head


if __name__ == "__main__":
    print("Verified, up to", verify(Path(sys.argv[1])))
