"""How time and memory grow when one thing about an audit is ten times as large."""

from collections.abc import Callable

from audit import open_audit
from benchmarks.timing import Bench, Cost, Results, bench

AFTERWARDS = ("status", "plan", "report", "export out", "verify out", "log")


def _rows(at: Bench, rows: int) -> dict[str, Cost]:
    at.manifest(100 * rows, rows)
    costs = {"init": at.time(f"init --reported A={55 * rows} --manifest m.csv")}
    at.do("draw --size 1000")
    costs["draw"] = at.time(f"draw --seed {at.seed()}")
    return costs | {"record": at.time("record A=510 Other=490")}


def _contests(at: Bench, contests: int) -> dict[str, Cost]:
    rows: list[list[object]] = [["Office", "Candidate", "Votes"]]
    for i in range(contests):
        votes = at.dice.randrange(50_000, 60_000)
        rows += [
            [f"Office {i}", name, n]
            for name, n in (("A", votes), ("B", 90_000 - votes), ("C", 9_000))
        ]
    at.write("r.csv", rows)
    costs = {"init": at.time("init --results r.csv --ballots 100000")}
    costs["draw"] = at.time("draw")
    at.do("draw --cancel --none-pulled")
    at.do("draw --size 100")
    at.do(f"draw --seed {at.seed()} --output pull.csv")
    at.fill_in("pull.csv", {"A": 0.55, "B": 0.36, "C": 0.09}, contests)
    return costs | {"record": at.time("record --file pull.csv")}


def add_rounds(at: Bench, rounds: int) -> None:
    at.do("init --reported A=510000 --reported B=490000 --ballots 1000000")
    audit = open_audit(at.folder / "audit.db")
    for _ in range(rounds):
        audit.draw(size=200)
        audit.draw(seed=at.seed())
        audit.record({"A": 100, "B": 100}, again=True)


def _rounds(at: Bench, rounds: int) -> dict[str, Cost]:
    add_rounds(at, rounds)
    return {}


def _entries(at: Bench, entries: int) -> dict[str, Cost]:
    at.do("init --reported A=505000 --reported B=495000 --ballots 1000000")
    at.do(f"draw --size {entries}")
    costs = {"draw": at.time(f"draw --seed {at.seed()} --output pull.csv")}
    at.fill_in("pull.csv", {"A": 0.5, "B": 0.5})
    return costs | {"record": at.time("record --file pull.csv")}


def _costs(build: Callable[[Bench, int], dict[str, Cost]], amount: int) -> dict[str, Cost]:
    with bench(quick=True) as at:
        return build(at, amount) | {line.split()[0]: at.time(line) for line in AFTERWARDS}


def run(quick: bool) -> Results:
    for build, usual in ((_rows, 40_000), (_contests, 20), (_rounds, 20), (_entries, 5_000)):
        amount = max(usual // 20, 1) if quick else usual
        small, large = _costs(build, amount), _costs(build, 10 * amount)
        for name, cost in large.items():
            label = f"{name}: {amount:,} {build.__name__[1:]}"
            yield label, f"{small[name]}  {cost.grown_from(small[name])}"
