"""Random sequences of steps, held to a model that knows which of them must be refused."""

import shutil
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from audit.contests.contest import RoundTally
from audit.errors import AuditError
from audit.findings.figures import all_figures
from audit.readers.sources import Source
from audit.stats.polling.assessment import assess
from audit.wording.flags import flags_of
from audit.workflow import correcting, drawing, hand_counts, recording, setting_up
from audit.workflow.audit_file import AuditFile
from tests.in_memory import evidence_of, verify_files
from tests.office import SEEDS
from tests.requests import request_of

CONTESTS = {"Mayor": ("Ash", "Birch"), "Levy": ("Yes", "No")}
RESULTS = b"Office,Candidate,Votes\nMayor,Ash,350\nMayor,Birch,50\nLevy,Yes,340\nLevy,No,60\n"
contests, boards = st.sampled_from(list(CONTESTS)), st.sampled_from([1, 2])
places, losers = st.integers(0, 30), st.sampled_from([0, 0, 0, 1, 5, 30])


@dataclass(eq=False)
class ModelRound:
    entry: int
    size: int
    contests: list
    repeats: "ModelRound | None" = None
    seeds: int = 0
    piles: list = field(default_factory=list)
    touched: bool = False
    ever_closed: bool = False


@dataclass(eq=False)
class ModelTally:
    entry: int
    round: ModelRound
    contest: str
    board: int
    counts: tuple
    voided: bool = False


class Officials(RuleBasedStateMachine):
    @initialize()
    def set_up(self):
        self.folder = Path(tempfile.mkdtemp())
        manifest = b"Batch,Ballots\n" + b"".join(b"%d,20\n" % n for n in range(20))
        request = request_of(
            results=[Source("r.csv", RESULTS)], manifests=[Source("m.csv", manifest)]
        )
        self.file = setting_up.start_audit(self.folder / "audit.db", setting_up.prepare(request))
        self.rounds, self.tallies, self.counting, self.changed = [], [], set(), set()
        self.fresh_seeds, self.used_seeds = list(SEEDS), []

    def teardown(self):
        if hasattr(self, "folder"):
            verify_files(evidence_of(self.file))
            shutil.rmtree(self.folder)

    def attempt(self, step, *refusals):
        """Take a step. It must be refused exactly if one of these reasons holds, and say so."""
        sayings = [saying for holds, saying in refusals if holds]
        if not sayings:
            return step() or True
        before = self.file.current().head
        with pytest.raises(AuditError, match="|".join(sayings)):
            step()
        assert AuditFile(self.file.path).current().head == self.file.current().head == before
        return None

    def standing(self, read, contest):
        return [t for t in self.tallies if (t.round, t.contest, t.voided) == (read, contest, False)]

    def complete(self, read, contest):
        return sum(sum(t.counts) for t in self.standing(read, contest)) == read.size

    def closed(self, read):
        if read is not self.rounds[-1]:
            return True
        return all(name in self.counting or self.complete(read, name) for name in read.contests)

    @property
    def open(self):
        return self.rounds[-1] if self.rounds and not self.closed(self.rounds[-1]) else None

    def sample(self, contest):
        """Return the rounds that count for a contest, and the first that it skipped."""
        counted = []
        for drawn in (each for each in self.rounds if not each.repeats):
            reads = [r for r in self.rounds if drawn in (r, r.repeats) and self.closed(r)]
            reads = [r for r in reads if self.complete(r, contest)]
            if not reads:
                return counted, drawn if self.closed(drawn) else None
            counted += reads
        return counted, None

    def risk(self, contest):
        tallies = []
        for read in self.sample(contest)[0]:
            counts = Counter()
            for tally in self.standing(read, contest):
                counts.update(
                    {
                        frozenset({n}): c
                        for n, c in zip(CONTESTS[contest], tally.counts, strict=True)
                    }
                )
            tallies.append(RoundTally(counts, committed=True))
        ballot_set = self.file.current().sets[0]
        return assess(ballot_set.contests[contest], tallies, ballot_set.rule).risk

    @rule(size=st.sampled_from([None, 6, 12, 20]), also=st.none() | contests)
    def fix_a_size(self, size, also):
        asked = [also] if also else []
        if current := self.open:
            differs = size not in (None, current.size) or not set(asked) <= set(current.contests)
            self.attempt(
                lambda: drawing.draw(self.file, size=size, contests=asked), (differs, "is fixed at")
            )
            return
        live = [name for name in CONTESTS if name not in self.counting]
        reading = [name for name in live if name == also or self.risk(name) > 0.05]
        skipped = {name: gap for name in reading if (gap := self.sample(name)[1])}
        first = min(skipped.values(), key=self.rounds.index, default=None)
        if (
            also in self.counting
            or sum(r.size for r in self.rounds) > 300
            or (size is None and not first)
        ):
            return
        if self.attempt(
            lambda: drawing.draw(self.file, size=size, contests=asked),
            (not reading, "No target contest|No sample can"),
            (first and size not in (None, first.size), "skipped round"),
        ):
            made = ModelRound(len(self.file.current().events), size, reading)
            if first:
                made.size, made.repeats, made.seeds = first.size, first, 1
                made.contests = [name for name in skipped if skipped[name] is first]
            made.piles = [made.size]
            self.rounds.append(made)

    def dice(self, kind):
        used = kind == "used" and self.used_seeds
        seed = (
            "7" * 20 if kind == "loaded" else self.used_seeds[0] if used else self.fresh_seeds.pop()
        )
        return seed, (kind == "loaded", "different digits"), (used, "used before")

    @rule(kind=st.sampled_from(["fresh"] * 4 + ["used", "loaded"]), count=boards)
    def roll_the_dice(self, kind, count):
        current, (seed, *faults) = self.open, self.dice(kind)
        if current and current.seeds and kind == "used":
            return  # To give a round its own seed again only shows the round.
        if self.attempt(
            lambda: drawing.draw(self.file, seed=seed, boards=count),
            (not current, "No round is open"),
            (current and current.seeds, "has its seed|takes no dice"),
            *faults,
        ):
            self.seeded(current, seed)

    def seeded(self, current, seed):
        made = self.file.current().sets[0].rounds[-1]
        current.seeds, current.piles = current.seeds + 1, list(map(made.pile, made.boards))
        self.used_seeds.append(seed)
        assert sum(current.piles) == current.size

    @precondition(lambda self: self.open)
    @rule(kind=st.sampled_from(["fresh"] * 4 + ["used", "loaded"]), stated=st.booleans())
    def correct_the_seed(self, kind, stated):
        current, (seed, *faults) = self.open, self.dice(kind)
        if self.attempt(
            lambda: correcting.correct_seed(
                self.file, current.entry, "r", seed, none_pulled=stated
            ),
            (current.repeats, "takes no dice"),
            (not current.seeds, "no seed yet"),
            (current.seeds > 1, "corrected once"),
            (current.touched, "has entries"),
            (not stated, "only if no ballot was pulled"),
            *faults,
        ):
            self.seeded(current, seed)

    @rule()
    def cancel(self):
        current = self.open
        if self.attempt(
            lambda: drawing.cancel_round(self.file, none_pulled=False),
            (not current, "nothing to cancel"),
            (current and current.seeds, "must be finished"),
        ):
            self.rounds.pop()

    def tally(self, contest, board, lost, extra):
        current = self.open
        known = current and board <= len(current.piles)
        pile = current.piles[board - 1] if known else 5
        counts = pile - min(lost, pile) + extra, min(lost, pile)
        given = list(zip(CONTESTS[contest], counts, strict=True))
        if event := self.attempt(
            lambda: recording.record_tally(
                self.file, given, contest=contest, board=board, again=True
            ),
            (not current, "No round is open"),
            (current and not current.seeds, "waits for its dice"),
            (current and not known, "no board"),
            (current and contest not in current.contests, "does not read"),
            (any(t.board == board for t in self.standing(current, contest)), "already entered"),
            (extra, "adds up to"),
        ):
            current.touched = True
            self.tallies.append(ModelTally(event.number, current, contest, board, counts))

    @rule(contest=contests, board=boards, lost=losers, extra=st.sampled_from([0, 0, 0, 1]))
    def record(self, contest, board, lost, extra):
        self.tally(contest, board, lost, extra)

    @precondition(lambda self: self.open)
    @rule(lost=st.tuples(losers, losers), count=boards)
    def finish_the_round(self, lost, count):
        if not (current := self.open).seeds:
            self.roll_the_dice("fresh", count)
        for contest, against in zip(current.contests, lost, strict=False):
            for board in range(1, len(current.piles) + 1):
                self.tally(contest, board, against, 0)

    @precondition(lambda self: self.tallies)
    @rule(place=places, lost=losers, extra=st.sampled_from([0, 0, 0, 1]))
    def correct(self, place, lost, extra):
        old = self.tallies[place % len(self.tallies)]
        pile = sum(old.counts)
        counts = pile - min(lost, pile) + extra, min(lost, pile)
        given = list(zip(CONTESTS[old.contest], counts, strict=True))
        if self.attempt(
            lambda: correcting.correct(self.file, old.entry, "r", given),
            (old.voided, "is void"),
            (extra, "keeps that size|adds up to"),
            (counts == old.counts, "nothing to correct"),
        ):
            if old.round.ever_closed:
                self.changed.add(old.contest)
            old.counts = counts

    @precondition(lambda self: self.tallies)
    @rule(place=places)
    def void(self, place):
        old = self.tallies[-1 - place % len(self.tallies)]
        if self.attempt(
            lambda: correcting.void(self.file, old.entry, "r"),
            (old.voided, "is void"),
            (old.round is not self.rounds[-1], "only the last round"),
        ):
            old.voided = True
            if old.round.ever_closed:
                self.changed.add(old.contest)

    @precondition(lambda self: len(self.rounds) > 2 and self.open and self.open.seeds)
    @rule(contest=contests)
    def start_a_hand_count(self, contest):
        started = contest in self.counting
        if self.attempt(
            lambda: hand_counts.hand_count(self.file, contest=contest), (started, "has started")
        ):
            self.counting.add(contest)

    @invariant()
    def the_figures_are_the_models(self):
        for each in self.rounds:
            each.ever_closed = each.ever_closed or self.closed(each)
        audit = AuditFile(self.file.path).current()
        assert bool(audit.sets[0].open_round) == bool(self.open)
        for figures in all_figures(audit):
            name = figures.contest.name
            if name in self.counting:
                assert (figures.verdict, figures.risk) == ("hand-count", 1)
                continue
            assert figures.sampled == sum(each.size for each in self.sample(name)[0])
            assert figures.risk == self.risk(name)
            assert (figures.verdict == "confirmed") == (self.risk(name) <= 0.05)
            if figures.verdict == "confirmed":
                assert ("closed round" in " ".join(flags_of(figures))) == (name in self.changed)


TestOfficials = Officials.TestCase
TestOfficials.settings = settings(max_examples=25, stateful_step_count=40)
