"""People at browsers with no JavaScript, who can only send what a page's forms offer them."""

import html
import io
import re
import threading
import zipfile
from contextlib import contextmanager
from html.parser import HTMLParser

from jinja2 import MemcachedBytecodeCache

from audit.findings.figures import all_figures
from audit.web.app import create_app
from audit.web.server import serving
from audit.web.site import Site
from audit.workflow.audit_file import AuditFile
from audit.workflow.verifying import verify_file

SEED = "64496045949432238293"
MANIFEST = b"Batch,Ballots\nBox 1,400\nBox 2,300\nBox 10,300\n"
RESULTS = b"Contest,Candidate,Votes\nMayor,Birch,713\nMayor,Ash,241\n"
TWO_CONTESTS = RESULTS + b"Levy,Yes,622\nLevy,No,307\n"


class _Compiled(dict):
    set = dict.__setitem__


_COMPILED = MemcachedBytecodeCache(_Compiled())  # Each test has an application of its own.


class Page(HTMLParser):
    def __init__(self, person, response):
        super().__init__()
        self.person, self.status, self.response = person, response.status_code, response
        self.url, self.html = response.request.full_path.rstrip("?"), response.text
        self.forms, self.links, self.labels, self._open = [], [], [], []
        self.feed(self.html)
        self.text = " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.html)).split())

    def handle_starttag(self, tag, attributes):
        found = dict(attributes, tag=tag, text="")
        if tag == "form":
            self.forms.append(found | {"controls": []})
        elif tag == "a":
            self.links.append(found)
        elif tag == "label" and "for" in found:
            self.labels.append(found)
        elif tag in ("input", "button", "textarea", "select"):
            label = next((each for each in self._open if each["tag"] == "label"), None)
            if "name" in found or (tag == "button" and "type" not in found):
                self.forms[-1]["controls"].append(found | {"label": label} if label else found)
        if tag in ("a", "button", "textarea", "label"):
            self._open.append(found)

    def handle_endtag(self, tag):
        if self._open and self._open[-1]["tag"] == tag:
            self._open.pop()

    def handle_data(self, data):
        for each in self._open:
            each["text"] += data

    def follow(self, words):
        return self.person.open(next(a["href"] for a in self.links if words in a["text"]))

    @property
    def count_boxes(self):
        """The boxes for counts, by their labels, in the order of the page."""
        return {each["text"]: each["for"] for each in self.labels if "count-" in each["for"]}

    def fill(self, button, *ticks, counts=(), **typed):
        """Return the address and fields that pressing the button would send."""
        typed |= {self.count_boxes[label].replace("-", "_"): counts[label] for label in counts}
        form, pressed = next(
            (form, control)
            for form in self.forms
            for control in form["controls"]
            if control["tag"] == "button" and button in control.get("aria-label", control["text"])
        )
        fields = {pressed["name"]: [pressed.get("value", "")]} if "name" in pressed else {}
        boxes = [c for c in form["controls"] if c.get("type") in ("checkbox", "radio")]
        for words in ticks:
            next(box for box in boxes if words in _label(box))["checked"] = None
        for control in form["controls"]:
            name = control.get("name")
            if control in boxes:
                if "checked" in control:
                    fields.setdefault(name, []).append(control.get("value", "on"))
            elif control["tag"] in ("input", "textarea") and control.get("type") != "file":
                fields[name] = [control.get("value", control["text"])]
        assert {n.replace("-", "_") for n in (c.get("name", "") for c in form["controls"])} >= {
            *typed
        }
        names = {c.get("name", "").replace("-", "_"): c.get("name") for c in form["controls"]}
        return form.get("action", self.url), fields | {names[k]: v for k, v in typed.items()}

    def press(self, button, *ticks, **typed):
        return self.person.send(*self.fill(button, *ticks, **typed))

    @property
    def passphrases(self):
        return re.findall(r'class="passphrase">([a-z-]+)<', self.html)


def _label(box):
    return box.get("aria-label") or box["label"]["text"]


class Person:
    def __init__(self, room):
        self.room, self.client = room, room.app.test_client()

    def open(self, url):
        return Page(self, self.client.get(url, follow_redirects=True))

    def send(self, url, fields):
        return Page(self, self.client.post(url, data=fields, follow_redirects=True))

    def sign_in(self, passphrase):
        return self.open("/sign-in").press("Sign in", passphrase=passphrase)

    def ballot(self, draw):
        return self.open(f"/board/ballots/{draw}")

    def read(self, draw, *ticks, **typed):
        return self.ballot(draw).press("Save", *ticks, **typed)

    def sign(self):
        return self.open("/board").press("Sign off", "have checked")

    def evidence(self, url="/evidence.zip"):
        return unzipped(self.client.get(url).data)


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def upload(content, name="file.csv"):
    return io.BytesIO(content), name


class Room:
    def __init__(self, path):
        self.path, self.site = path, Site(path, "Clerk")
        self.app = create_app(self.site, hosts=["localhost"], port=80)
        self.app.testing = True
        self.app.jinja_env.bytecode_cache = _COMPILED
        self.key = self.site.new_link_key()
        self.admin = Person(self)
        self.admin.open(f"/sign-in?key={self.key}")
        self.slips = []

    def restart(self):
        """Keep nothing but the file and the browsers' cookies."""
        self.site = Site(self.path)
        self.site.new_link_key()
        self.app.wsgi_app = create_app(self.site, hosts=["localhost"], port=80).wsgi_app

    @property
    def audit(self):
        return AuditFile(self.path).current()

    @property
    def figures(self):
        return all_figures(verify_file(self.path).audit)

    def kinds(self, kind):
        return [event for event in self.audit.events if event.kind == kind]

    def upload(self, results=RESULTS, manifest=MANIFEST, **typed):
        files = {"results": results, "manifest": manifest}
        files = {field: upload(each, f"{field}.csv") for field, each in files.items() if each}
        return self.admin.open("/set-up").press("Read the files", **files, **typed)

    def set_up(self, results=RESULTS, *ticks, **typed):
        page = self.upload(results, **typed)
        return (page.press("Go on", *ticks) if ticks else page).press("Start the audit")

    def home(self):
        return self.admin.open("/sets/1")

    def draw(self, size, boards=1, seed=SEED):
        dice = self.home().follow("Plan round").press("Fix the size", size=size)
        dice.press("Draw the", seed=seed, boards=boards)
        self.slips = self.home().press("Print the boards").passphrases

    def member(self, board, member):
        person = Person(self)
        page = person.sign_in(self.slips[2 * board + member - 3])
        if page.url.endswith("members"):
            page.press("Go to", **{f"name_{member}": f"Board {board} member {member}"})
        return person

    def board(self, board):
        return self.member(board, 1), self.member(board, 2), self.draws(board)

    @property
    def pulls(self):
        with AuditFile(self.path).reading() as view:
            return view.pulls(view.audit.sets[0], view.audit.sets[0].rounds[-1])

    def draws(self, board):
        return [draw for draw, pull in self.pulls.items() if pull.board == board]

    def finish(self, board, *ticks):
        *members, draws = self.board(board)
        for member in members:
            for draw in draws:
                member.read(draw, *ticks)
        return [member.sign() for member in members][-1]


def compared(election, folder):
    """A room for one of tests.comparing.elections."""
    election(folder / "audit.db")
    return Room(folder / "audit.db")


@contextmanager
def live(path, **options):
    """A real server on a free loopback port."""
    with serving(path, **options) as running:
        thread = threading.Thread(target=running.server.serve)
        thread.start()
        yield running
    thread.join()
