"""The search for a ranked contest's claims, beside raire-rs if AUDIT_RAIRE names that program.

The ballots are those in the files that AUDIT_RANKINGS lists, as a PATH does, or else made up.
"""

import json
import os
import random
import resource
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from audit.contests.contest import Candidate, Contest
from audit.contests.eliminations import Profile
from audit.contests.marks import Marks, marks_from
from audit.contests.most_votes import MostVotes
from audit.contests.rankings import CLEANING
from audit.readers.records import read_records
from audit.stats.ranked.building import ranked_contest
from audit.stats.ranked.leads import RankTable
from audit.stats.ranked.search import ClaimSearch
from benchmarks.racing import against, duration, seconds_once
from benchmarks.timing import SEED, Results

RULES = "san-francisco"
_Ballots = tuple[str, list[str], Counter[Marks]]  # A title, the candidates, and the marks.
_TURNS = 5
_BY_ITS_CLOCK = 0.03  # Seconds. A shorter search is lost in the time that raire-rs takes to read.


class _Answer(NamedTuple):
    search: float  # Seconds, from clean rankings in memory to the claims.
    whole: float  # Ours also cleans and counts the marks. raire-rs also starts and reads its input.
    lead: int
    claims: int


def _made_up(candidates: int) -> _Ballots:
    dice, names = random.Random(SEED), [f"Candidate {n}" for n in range(1, candidates + 1)]
    weights = [0.85**place for place in range(candidates)]
    ballots = ([[name] for name in dice.choices(names, weights, k=3)] for _ in range(20_000))
    return f"{candidates} made-up candidates", names, Counter(map(marks_from, ballots))


def _contests(quick: bool) -> Iterator[_Ballots]:
    paths = [Path(each) for each in os.environ.get("AUDIT_RANKINGS", "").split(os.pathsep) if each]
    for path in paths:
        for recorded in read_records([path]).contests.values():
            names = [choice.name for choice in recorded.choices]
            yield path.name.partition(".")[0], names, recorded.as_ranked().counts()
    if not paths:
        yield _made_up(8 if quick else 22)


def _processor_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _raire(program: str, names: Sequence[str], profile: Profile, ballots: int) -> _Answer:
    """Run it twice. The second time it refuses as soon as it has started and read its input."""
    problem = {
        "metadata": {},
        "num_candidates": len(names),
        "votes": [{"n": n, "prefs": list(map(names.index, r))} for r, n in profile.items()],
        "audit": {"type": "OneOnMargin", "total_auditable_ballots": ballots},
    }
    with tempfile.TemporaryDirectory() as folder:
        given, answer = Path(folder, "in.json"), Path(folder, "out.json")
        command = [program, str(given), str(answer)]
        given.write_text(json.dumps(problem))
        whole = _processor_seconds(command)
        solution = json.loads(answer.read_bytes())["solution"]["Ok"]
        given.write_text(json.dumps(problem | {"time_limit_seconds": 0}))
        reading = _processor_seconds(command)
    clock = sum(solution[f"time_to_{step}_assertions"]["seconds"] for step in ("find", "trim"))
    search = clock if clock < _BY_ITS_CLOCK else whole - reading
    return _Answer(search, whole, solution["margin"], len(solution["assertions"]))


def _ours(bare: Contest, marks: Counter[Marks], names: Sequence[str], profile: Profile) -> _Answer:
    start = time.process_time()
    contest, _ = ranked_contest(bare, RULES, marks)
    whole = time.process_time() - start
    winner = names.index(contest.winners[0])
    search = seconds_once(lambda: ClaimSearch(RankTable(profile, names), winner).run(lambda: True))
    lead = min(contest.rule.lead(c, *c.reported) for c in contest.claims if c.reported)
    return _Answer(search, whole, int(lead), len(contest.claims))


def _quickest(answers: Sequence[_Answer]) -> _Answer:
    return _Answer(*map(min, zip(*answers, strict=True)))


def run(quick: bool) -> Results:
    program = os.environ.get("AUDIT_RAIRE")
    for title, listed, marks in _contests(quick):
        candidates = tuple(Candidate(name=name) for name in listed)
        bare = Contest(name=title, ballots=marks.total(), candidates=candidates, rule=MostVotes())
        profile = Counter(filter(None, map(CLEANING[RULES].clean, marks.elements())))
        names = list(dict.fromkeys(chain(listed, *profile)))  # Write-ins may be ranked too.
        own, theirs = [], []
        for _ in range(1 if quick else _TURNS):
            own.append(_ours(bare, marks, names, profile))
            if program:
                theirs.append(_raire(program, names, profile, bare.ballots))
        ours = _quickest(own)
        times = f"search {duration(ours.search)}; whole {duration(ours.whole)}"
        yield title, f"{times}; lead {ours.lead}, {ours.claims} claims"
        if program:
            peer = _quickest(theirs)
            search, whole = against(peer.search, ours.search), against(peer.whole, ours.whole)
            times = f"search {search}; whole {whole}"
            yield "  raire-rs", f"{times}; lead {peer.lead}, {peer.claims} claims"
    if not program:
        yield "raire-rs", "not run: AUDIT_RAIRE is not set"
