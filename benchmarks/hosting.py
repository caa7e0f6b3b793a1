"""Boards save through two `audit serve` processes, while each and PostgreSQL are killed in turn."""

import os
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import cycle, islice
from statistics import median
from typing import NamedTuple
from urllib.parse import urlsplit

from audit.findings.areas import own_boards
from audit.ledger import events
from audit.readers.sources import Source
from audit.workflow import boards, sign_ins
from audit.workflow.all_sets import draw_all
from audit.workflow.audit_file import AuditFile
from audit.workflow.locations import location_of
from audit.workflow.setting_up import InputFiles, Request, prepare, start_audit
from audit.workflow.verifying import verify_file
from benchmarks.cluster import Cluster, running_cluster
from benchmarks.county import UploadingCounty
from benchmarks.web import CHOICES, EMPTY, Board, meanwhile

_BATCH = 100
_PATIENCE = 180  # Seconds for which a board sends a request again.


class Scale(NamedTuple):
    areas: int  # The first uploads its pull list, and the others' boards enter ballots.
    ballots_per_area: int
    targets: int
    boards_per_area: int
    sample: int
    kills: int


class Survival(NamedTuple):
    boards: int
    kept: int  # Ballots that the audit holds as they were sent.
    doubled: int
    resent: int
    save_ratio: float  # To an empty page.
    save_ratio_during_uploads: float


SMALL = Scale(areas=3, ballots_per_area=5_000, targets=2, boards_per_area=2, sample=150, kills=3)
STATE = Scale(66, ballots_per_area=76_000, targets=65, boards_per_area=2, sample=2_000, kills=3)


class ServerProcess:
    def __init__(self, url: str) -> None:
        self._url = url
        self.start()

    def start(self) -> None:
        serve = ["serve", "--port", "0", "--proxy", "https://localhost"]
        self._process = subprocess.Popen(
            [sys.executable, "-m", "audit", *serve],
            env=os.environ | {"AUDIT_DB": self._url},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        assert self._process.stdout
        self.address = re.findall(r"http://(\S+)", self._process.stdout.readline())[0]

    def kill(self) -> None:
        self._process.kill()
        self._process.communicate()
        self.address = ""

    close = kill


class PatientBoard(Board):
    """It takes the servers in turn, as a proxy does, and sends again whatever got no answer."""

    def __init__(self, servers: Sequence[ServerProcess], passphrase: str, targets: int) -> None:
        self._turns, self._targets = cycle(servers), targets
        self._connections: dict[str, HTTPConnection] = {}
        self.resent = 0
        super().__init__(f"http://{servers[0].address}/sign-in?key={passphrase}")

    def send(self, method: str, url: str, fields: dict[str, str] | None = None) -> float:
        deadline = time.monotonic() + _PATIENCE
        while time.monotonic() < deadline:
            if address := next(self._turns).address:
                self.connection = self._connections.setdefault(address, HTTPConnection(address))
                try:
                    return super().send(method, url, fields)
                except (OSError, HTTPException):
                    self.connection.close()
                except RuntimeError:
                    if self.status != 503:
                        raise
                self.resent += 1
                time.sleep(0.05)
        raise RuntimeError(f"{method} {url} was never answered.")

    def enter(self) -> tuple[float, float]:
        url = self.next
        shown, draw = self.send("GET", url), int(urlsplit(url).path.rpartition("/")[2])
        ticks = {f"contest-{n + 1}": str(draw % 3) for n in range(self._targets)}
        saved = self.submit(url, **ticks)
        self.sent[draw] = CHOICES[draw % 3]
        return shown, saved

    def enter_up_to(self, most: int) -> Iterator[float]:
        """Yield the seconds that each save took."""
        for _ in range(most):
            if "/ballots/" not in self.next:
                return
            yield self.enter()[1]

    def finish(self) -> None:
        list(self.enter_up_to(sys.maxsize))
        self.sign()

    def close(self) -> None:
        for connection in self._connections.values():
            connection.close()


def _set_up(url: str, scale: Scale) -> AuditFile:
    ballots = scale.areas * scale.ballots_per_area
    boxes = "".join(
        f"County {area},Box {n},{_BATCH}\n"
        for area in range(1, scale.areas + 1)
        for n in range(scale.ballots_per_area // _BATCH)
    )
    votes = "".join(
        f"Office {n:03},{name},{ballots * percent // 100}\n"
        for n in range(scale.targets)
        for name, percent in zip(CHOICES, (45, 44, 11), strict=True)
    )
    files = InputFiles(
        results=[Source("results.csv", f"Contest,Candidate,Votes\n{votes}".encode())],
        manifests=[Source("manifest.csv", f"County,Batch,Ballots\n{boxes}".encode())],
    )
    file = start_audit(location_of(url), prepare(Request(files=files)))
    boards.change_settings(file, double_entry=False)  # So that each save is a ballot.
    draw_all(file, size=scale.sample)
    draw_all(file, seed="64496045949432238293", boards_per_area=scale.boards_per_area)
    return file


@contextmanager
def _hosted(
    url: str, file: AuditFile, targets: int
) -> Iterator[tuple[list[ServerProcess], list[PatientBoard]]]:
    ballot_set = file.current().sets[0]
    _, *areas = file.current().areas.values()
    at_work = [b for area in areas for b in own_boards(area, ballot_set, ballot_set.rounds[0])]
    issued = sign_ins.issue_to_boards(file, 1, 1, at_work)
    with ExitStack() as stack:
        servers = [stack.enter_context(closing(ServerProcess(url))) for _ in range(2)]
        team = []
        for passphrase, _ in issued.values():
            team.append(stack.enter_context(closing(PatientBoard(servers, passphrase, targets))))
            team[-1].start()
        yield servers, team


def _save_against_empty_page(team: Sequence[PatientBoard]) -> float:
    """Time one request at a time, each save beside an empty page."""
    times = [(saved, board.send(*EMPTY)) for board in team for saved in board.enter_up_to(2)]
    return median(saved for saved, _ in times) / median(empty for _, empty in times)


def _uploading_county(file: AuditFile, server: ServerProcess) -> UploadingCounty:
    area, *_ = file.current().areas.values()
    key = sign_ins.invite(file, [area])[area]
    return UploadingCounty(f"http://{server.address}/sign-in?key={key}", area.number)


def _work_through_kills(
    team: Sequence[PatientBoard], victims: Sequence[ServerProcess | Cluster], scale: Scale
) -> None:
    """Every board enters a part of its pile for each kill, which falls in the midst of it."""
    for kill, victim in enumerate(islice(cycle(victims), scale.kills)):
        before = _saved(team)
        part = (scale.sample - before) // (scale.kills - kill) // len(team)
        with ThreadPoolExecutor(len(team)) as pool:
            work = [pool.submit(list, board.enter_up_to(part)) for board in team]
            while _saved(team) < before + len(team) and not all(each.done() for each in work):
                time.sleep(0.002)
            victim.kill()
            victim.start()
            for each in work:
                each.result()
    with ThreadPoolExecutor(len(team)) as pool:
        list(pool.map(PatientBoard.finish, team))


def _saved(team: Sequence[PatientBoard]) -> int:
    return sum(len(board.sent) for board in team)


def measure(cluster: Cluster, url: str, scale: Scale) -> Survival:
    """Hold an audit in an empty database of this cluster, and compare it with what was sent."""
    file = _set_up(url, scale)
    with _hosted(url, file, scale.targets) as (servers, team):
        ratio = _save_against_empty_page(team)
        county = _uploading_county(file, servers[0])
        with closing(county.connection):
            with meanwhile(county.upload_one_more):
                ratio_during_uploads = _save_against_empty_page(team)
            county.upload_all()
        _work_through_kills(team, [*servers, cluster], scale)
    audit = verify_file(file.path).audit
    marks_on = audit.sets[0].rounds[0].marks_on
    sent = county.sent | {draw: choice for board in team for draw, choice in board.sent.items()}
    logged = Counter(
        (event.kind, event.data.draw)
        for event in audit.events
        if isinstance(event.data, events.MemberReading | events.Ballot)
    )
    return Survival(
        boards=len(team),
        kept=sum(set(marks_on(draw).values()) == {(choice,)} for draw, choice in sent.items()),
        doubled=logged.total() - len(logged),
        resent=sum(board.resent for board in team),
        save_ratio=ratio,
        save_ratio_during_uploads=ratio_during_uploads,
    )


def run(quick: bool) -> list[tuple[str, str]]:
    scale = SMALL if quick else STATE
    with running_cluster(durable=True) as cluster:
        found = measure(cluster, cluster.create("audit"), scale)
    if found.kept != scale.sample or found.doubled:
        raise RuntimeError(f"Ballots were lost or doubled, of {scale.sample:,}: {found}")
    ballots = scale.areas * scale.ballots_per_area
    return [
        ("The audit", f"{scale.areas} areas, {ballots:,} ballots, {scale.targets} targets"),
        (
            f"{found.boards} boards at once, through {scale.kills} kills",
            f"{found.kept:,} of {scale.sample:,} ballots kept, none twice, and the audit verifies",
        ),
        ("Requests that had to be sent again", f"{found.resent:,}"),
        ("Save a ballot", f"{found.save_ratio:.1f}× an empty page"),
        ("The same, while a county uploads", f"{found.save_ratio_during_uploads:.1f}×"),
    ]
