"""Kills commands at random moments, and checks what is left: `python -m tests.kills 1000`."""

import contextlib
import os
import random
import shlex
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from audit.cli import main
from audit.workflow.outputs import write_output
from audit.workflow.verifying import verify_file, verify_folder
from tests.office import Office
from tests.scenario import STEPS


def _log(name="audit.db"):
    events = verify_file(Path(name)).audit.events if Path(name).exists() else []
    return [(event.kind, event.data) for event in events]


def _run(line, seconds=None):
    """Run a command in a child. Return whether it had said anything when it ended."""
    ours, theirs = os.pipe()
    if not (child := os.fork()):
        sys.stdout = os.fdopen(theirs, "w")
        try:
            main(shlex.split(line))
        finally:
            os._exit(0)
    os.close(theirs)
    if seconds is not None:
        time.sleep(seconds)
        os.kill(child, signal.SIGKILL)
    with os.fdopen(ours) as pipe:
        said = pipe.read()
    os.waitpid(child, 0)
    return bool(said)


def _check_outputs():
    if Path("evidence").exists():
        verify_folder(Path("evidence"))
    if Path("copy.db").exists():
        assert _log("copy.db") == _log()
    if Path("report.html").exists():
        assert Path("report.html").read_text().rstrip().endswith("</html>")
    if Path("pull.csv").exists():
        assert len(Path("pull.csv").read_text().splitlines()) == 41
    # As if the kill were long ago: a scratch folder is given time to take its lock.
    for scratch in Path().glob("*.part"):
        os.utime(scratch, (0, 0))
    write_output(Path("next.csv"), "")
    assert not list(Path().glob("*.part"))


def kill_commands(kills, root):
    dice, outcomes = random.Random(1), Counter()
    commands = [step for step in STEPS if not callable(step)]
    turns = Counter(commands[i % len(commands)] for i in range(kills))
    good, before, trial = (root / name for name in ("good", "before", "trial"))
    good.mkdir()
    for step in STEPS:
        shutil.rmtree(before, ignore_errors=True)
        shutil.copytree(good, before)
        with contextlib.chdir(good):
            old = _log()
            # In this process, so that the children spend their time working, not importing.
            step(Office(good)) if callable(step) else Office(good)(step)
            new = _log()
        took = None
        for _ in range(turns[step] + 1 if step in turns else 0):
            shutil.copytree(before, trial)
            with contextlib.chdir(trial):
                start = time.perf_counter()
                acknowledged = _run(step, took and dice.uniform(0, took))
                if took:
                    mid_write = Path("audit.db-journal").exists()
                    left = _log()
                    assert left == new or (left == old and not acknowledged), step
                    _check_outputs()
                    outcomes[
                        "in mid-write" if mid_write else "after" if acknowledged else "before"
                    ] += 1
                took = took or time.perf_counter() - start
            shutil.rmtree(trial)
    return outcomes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        outcomes = kill_commands(int(sys.argv[1]), Path(folder))
    print(f"{outcomes.total()} kills, and nothing lost or half-written: {dict(outcomes)}")
