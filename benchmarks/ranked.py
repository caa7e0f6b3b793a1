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
from collections.abc import Iterator
from pathlib import Path

from audit.contests.contest import Candidate, Contest
from audit.contests.marks import Marks, marks_from
from audit.contests.most_votes import MostVotes
from audit.contests.rankings import CLEANING
from audit.readers.records import read_records
from audit.stats.ranked.building import ranked_contest
from benchmarks.timing import IMPORTS, SEED, Results

RULES = "san-francisco"
_Ballots = tuple[str, list[str], Counter[Marks]]  # A title, the candidates, and the marks.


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


def _raire(program: str, contest: Contest, marks: Counter[Marks]) -> tuple[float, int, int]:
    """Return its seconds, its smallest lead and its number of claims."""
    rankings = Counter(map(CLEANING[RULES].clean, marks.elements()))
    ranked = {name for ranking in rankings for name in ranking}
    names = [name for name in contest.choices if name in ranked or name in contest.names]
    problem = {
        "metadata": {},
        "num_candidates": len(names),
        "votes": [{"n": n, "prefs": list(map(names.index, r))} for r, n in rankings.items()],
        "audit": {"type": "OneOnMargin", "total_auditable_ballots": contest.ballots},
    }
    with tempfile.TemporaryDirectory() as folder:
        given, answer = Path(folder, "in.json"), Path(folder, "out.json")
        given.write_text(json.dumps(problem))
        seconds = _processor_seconds([program, str(given), str(answer)])
        solution = json.loads(answer.read_bytes())["solution"]["Ok"]
    return seconds, solution["margin"], len(solution["assertions"])


def run(quick: bool) -> Results:
    imports, program = _processor_seconds(IMPORTS), os.environ.get("AUDIT_RAIRE")
    for title, names, marks in _contests(quick):
        candidates = tuple(Candidate(name=name) for name in names)
        bare = Contest(name=title, ballots=marks.total(), candidates=candidates, rule=MostVotes())
        start = time.process_time()
        contest, _ = ranked_contest(bare, RULES, marks)
        ours = time.process_time() - start
        lead = min(contest.rule.lead(c, *c.reported) for c in contest.claims if c.reported)
        found = f"lead {lead}, {len(contest.claims)} claims"
        yield title, f"{ours:6.2f} s  {ours / imports:5.2f}× the imports  {found}"
        if program:
            seconds, theirs, claims = _raire(program, contest, marks)
            found = f"lead {theirs}, {claims} claims"
            yield "  raire-rs", f"{seconds:6.2f} s  {seconds / ours:5.2f}× our time     {found}"
    if not program:
        yield "raire-rs", "not run: AUDIT_RAIRE is not set"
