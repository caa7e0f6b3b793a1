"""Fifty boards enter ballots at once, over loopback, into a real `audit serve`."""

import html
import io
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urlencode, urlsplit

from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from audit.advice import Field
from audit.readers.sources import Source
from audit.workflow import boards, drawing, sign_ins
from audit.workflow.setting_up import InputFiles, Request, answered, prepare, start_audit
from audit.workflow.verifying import verify_file

BOARDS = 50
CHOICES = ("Ash", "Birch", "Cedar")
EMPTY = "HEAD", "/assets/script.js"  # No body, no template, and no look at the audit file.


class Device:
    def __init__(self, link: str) -> None:
        parts = urlsplit(link)
        self.connection, self.cookie, self.next = HTTPConnection(parts.netloc), "", ""
        self.send("GET", f"{parts.path}?{parts.query}")

    def send(self, method: str, url: str, fields: dict[str, str] | None = None) -> float:
        """Return the seconds that the request took."""
        body = urlencode(fields).encode() if fields else None
        return self.request(method, url, body, "application/x-www-form-urlencoded")

    def request(self, method: str, url: str, body: bytes | None, content_type: str) -> float:
        headers = {"Cookie": self.cookie, "Content-Type": content_type}
        start = perf_counter()
        self.connection.request(method, url, body, headers)
        response = self.connection.getresponse()
        content = response.read()
        taken = perf_counter() - start
        self.status = response.status
        if response.status >= 400:
            raise RuntimeError(f"{method} {url} gave {response.status}: {content[-600:]!r}")
        self.cookie = response.getheader("Set-Cookie", self.cookie).partition(";")[0]
        self.page = content.decode(errors="replace")
        self.next = response.getheader("Location", self.next)
        return taken

    def hidden_fields(self) -> dict[str, str]:
        return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', self.page))

    def submit(self, url: str, **fields: str) -> float:
        return self.send("POST", url, self.hidden_fields() | fields)

    def upload(self, url: str, pull_list: bytes) -> None:
        self.send("GET", url)
        sheet = FileStorage(io.BytesIO(pull_list), "pull.csv")
        boundary, body = encode_multipart({**self.hidden_fields(), "sheet": sheet})
        self.request("POST", url, body, f"multipart/form-data; boundary={boundary}")

    def wake(self) -> None:
        self.connection.close()  # The server drops a connection that has been idle.


class Board(Device):
    def start(self) -> None:
        self.send("GET", "/board/members")
        self.submit("/board/members", **{"name-1": "Member"})
        self.send("GET", "/board")
        self.next = html.unescape(re.findall(r'class="button" href="([^"]*)"', self.page)[0])
        self.sent: dict[int, str] = {}

    def enter(self) -> tuple[float, float]:
        """Return the seconds taken to show the next ballot, and to save it."""
        url = self.next
        shown, draw = self.send("GET", url), int(urlsplit(url).path.rpartition("/")[2])
        self.sent[draw] = CHOICES[draw % 3]
        return shown, self.submit(url, **{"contest-1": str(draw % 3)})

    def sign(self) -> float:
        self.send("GET", "/board")
        return self.submit("/board", sign="1")


@contextmanager
def _server(path: Path) -> Iterator[str]:
    run = [sys.executable, "-m", "audit", "--db", str(path), "serve", "--port", "0"]
    with subprocess.Popen(run, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(line.strip() for line in process.stdout or () if "key=" in line)
        finally:
            process.terminate()


def _set_up(path: Path, ballots: int) -> list[str]:
    rows = "".join(f"Box {n},100\n" for n in range(10_000))
    manifest = Source("manifest.csv", f"Batch,Ballots\n{rows}".encode())
    totals = map(Field.REPORTED, ["Ash=400000", "Birch=395000", "Cedar=100000"])
    request = answered(Request(files=InputFiles(manifests=[manifest])), *totals)
    file = start_audit(path, prepare(request))
    boards.change_settings(file, double_entry=False)  # So that each save is a ballot.
    drawing.draw(file, size=ballots)
    drawing.draw(file, seed="64496045949432238293", boards=BOARDS)
    issued = sign_ins.issue_to_boards(file, 1, 1, range(1, BOARDS + 1))
    return [first for first, _ in issued.values()]


def _at_once(team: Sequence[Board], work: Callable[[Board], list[float]]) -> list[float]:
    ready = threading.Barrier(len(team))

    def begin(board: Board) -> list[float]:
        board.wake()
        ready.wait()
        return work(board)

    with ThreadPoolExecutor(len(team)) as pool:
        return [taken for each in pool.map(begin, team) for taken in each]


def _against(times: Sequence[float], empty: Sequence[float]) -> str:
    usual = median(times)
    worst, worst_empty = (quantiles(each, n=100)[98] for each in (times, empty))
    return (
        f"median {1000 * usual:.1f} ms, {usual / median(empty):.1f}× an empty page; "
        f"99th percentile {1000 * worst:.1f} ms, {worst / worst_empty:.1f}×"
    )


def _alone(team: Sequence[Board], each: int) -> tuple[list[float], list[float], list[float]]:
    """Time one request at a time, each save beside an empty page."""
    times = []
    for board in team:
        board.wake()
        times += [(*board.enter(), board.send(*EMPTY)) for _ in range(each)]
    shown, saved, empty = map(list, zip(*times, strict=True))
    return shown, saved, empty


@contextmanager
def meanwhile(task: Callable[[], object]) -> Iterator[None]:
    """Do the task over and over, in another thread."""
    finished = threading.Event()

    def repeat() -> None:
        while not finished.is_set():
            task()

    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(repeat)
        try:
            yield
        finally:
            finished.set()
        work.result()


def _pages(admin: Device, when: str, empty: float, **urls: str) -> list[tuple[str, str]]:
    admin.wake()
    taken = {name: median(admin.send("GET", url) for _ in range(3)) for name, url in urls.items()}
    return [
        (f"{name.capitalize()} page, {when}", f"{1000 * each:.0f} ms, {each / empty:.0f}×")
        for name, each in taken.items()
    ]


def run(quick: bool) -> list[tuple[str, str]]:
    ballots = 1_000 if quick else 2_000
    few = 2 if quick else 4  # Ballots that each board enters by itself, first and last.
    with TemporaryDirectory() as folder:
        path = Path(folder, "audit.db")
        passphrases = _set_up(path, ballots)
        with _server(path) as link:
            admin = Device(link)
            team = [Board(f"{link.partition('=')[0]}={each}") for each in passphrases]
            for board in team:
                board.wake()
                board.start()
            shares = dict(zip(team, verify_file(path).audit.sets[0].rounds[0].piles, strict=True))

            def idle(board: Board) -> list[float]:
                return [board.send(*EMPTY) for _ in range(10 * few)]

            def busy(board: Board) -> list[float]:
                return [board.enter()[1] for _ in range(shares[board] - 2 * few - 1)]

            shown, first, empty_first = _alone(team, few)
            crowd_empty = _at_once(team, idle)
            crowd = _at_once(team, busy)
            crowd_empty += _at_once(team, idle)
            admin.wake()
            with meanwhile(lambda: admin.send("GET", "/report")):
                _, beside, empty_beside = _alone(team, 1)
            _, last, empty_last = _alone(team, few)
            empty = median(empty_first + empty_last)
            full = f"{ballots:,} ballots read"
            pages = _pages(admin, full, empty, progress="/sets/1", log="/log?all")
            signed = _at_once(team, lambda board: [board.sign()])
            urls = {"verdict": "/sets/1", "plan": "/sets/1/plan", "report": "/report"}
            pages += _pages(admin, "round closed", empty, **urls)
        closed = verify_file(path).audit.sets[0].rounds[0]
    sent = {draw: choice for board in team for draw, choice in board.sent.items()}
    kept = sum([(choice,)] == list(closed.marks_on(d).values()) for d, choice in sent.items())
    if not kept == closed.recorded == ballots:
        raise RuntimeError(f"Of {ballots:,} ballots, {kept:,} were kept as they were sent.")
    drift = (median(last) / median(empty_last)) / (median(first) / median(empty_first))
    return [
        (
            f"{BOARDS} boards at once",
            f"{kept:,} of {ballots:,} ballots kept, and the file verifies",
        ),
        ("Empty page", f"{1000 * empty:.2f} ms alone, {1000 * median(crowd_empty):.1f} ms at once"),
        (f"Save a ballot, {BOARDS} at once", _against(crowd, crowd_empty)),
        (f"Save one of the first {len(first)}", _against(first, empty_first)),
        (f"Save one of the last {len(last)}", _against(last, empty_last)),
        ("Save one while reports are made", _against(beside, empty_beside)),
        ("Last against first, each in empty pages", f"{drift:.2f}×"),
        ("Show a ballot", _against(shown, empty_first)),
        (f"Sign off, {BOARDS} at once", f"slowest {1000 * max(signed):.0f} ms"),
        *pages,
    ]
