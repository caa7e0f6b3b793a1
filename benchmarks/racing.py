"""Timing a call beside other programs' calls."""

import time
from collections.abc import Callable, Mapping
from importlib import import_module
from importlib.util import find_spec
from statistics import median
from types import ModuleType

from benchmarks.timing import forget

Call = Callable[[], object]

_SECONDS, _FEWEST_TURNS = 1, 3
_QUICK, _REPEATS = 0.001, 15  # Seconds, and calls.


def seconds_in_turn(*calls: Call) -> list[float]:
    """Return each call's median processor time. They take turns, so that all meet the same load."""
    turns: list[list[float]] = []
    end = time.process_time() + _SECONDS
    while len(turns) < _FEWEST_TURNS or time.process_time() < end:
        turns.append([seconds_once(call) for call in calls])
    return [median(times) for times in zip(*turns, strict=True)]


def seconds_once(call: Call) -> float:
    """Time one call by the processor. A quick one gets the best of several times by the clock.

    Other work slows the few quick calls that follow it, and asking for the processor's time
    invites such an interruption.
    """
    seconds = _timed(call, time.process_time)
    if seconds > _QUICK:
        return seconds
    return min(_timed(call, time.perf_counter) for _ in range(_REPEATS))


def _timed(call: Call, clock: Callable[[], float]) -> float:
    forget()
    start = clock()
    call()
    return clock() - start


def race(ours: Call, peers: Mapping[str, Call]) -> str:
    own, *theirs = seconds_in_turn(ours, *peers.values())
    others = (f"{name} {against(each, own)}" for name, each in zip(peers, theirs, strict=True))
    return "; ".join([f"ours {duration(own)}", *others])


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def against(seconds: float, own: float) -> str:
    """Return a peer's time, and its multiple of ours."""
    ratio = seconds / own
    times = f"{ratio:,.0f}" if ratio >= 10 else f"{ratio:.2g}"
    return f"{duration(seconds)} ({times}×)"


def comparison_peers() -> dict[str, ModuleType]:
    """Return the module that runs each peer's comparison audits, if that peer is on PYTHONPATH."""
    packages = {"Arlo": "server", "SHANGRLA": "shangrla"}
    return {
        name: import_module(f"benchmarks.beside_{name.lower()}")
        for name, package in packages.items()
        if find_spec(package)
    }
