"""A state's administrator, and its counties' own, at browsers with no JavaScript."""

import csv
import io
import re

from audit.workflow.areas import area_list
from audit.workflow.audit_file import AuditFile
from tests.areas.states import paper, state
from tests.web.room import SEED, Person, Room, upload


class State(Room):
    def invite(self, area):
        """Return the area's administrator, signed in."""
        page, sure = self.admin.open("/invitations"), f"Stop the link of {area} "
        page = page.press(f": {area}", *([sure] if sure in page.text else []))
        person = Person(self)
        person.link = re.search(r"/sign-in\?key=[a-z-]+", page.text)[0]
        person.open(person.link)
        return person

    def draw_all(self, *ticks, seed=SEED, **typed):
        dice = self.admin.open("/audit").follow("Plan the round").press("Fix the sizes", *ticks)
        return dice.press("Draw the", seed=seed, **typed)

    def errands(self, area):
        with AuditFile(self.path).reading() as view:
            return area_list(view, view.audit.areas[area])

    def filled_list(self, person, area):
        """Download an area's list, and fill it in as the paper is marked."""
        home = person.open(f"/areas/{self.audit.areas[area].number}")
        rows = list(csv.DictReader(io.StringIO(home.follow("as CSV").html)))
        pulls = {each.pull.draw: each.pull for each in self.errands(area)}
        for row in rows:
            row |= {name: marks[0] for name, marks in paper(pulls[int(row["Draw"])]).items()}
        text = io.StringIO()
        writer = csv.DictWriter(text, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue().encode()

    def send_list(self, person, area, content=None):
        sheet = upload(content or self.filled_list(person, area))
        form = person.open(f"/areas/{self.audit.areas[area].number}/pull-list")
        return form.press("Enter these", sheet=sheet)


def counties(folder):
    """North is area 1, South 2 and Isle 3. Sheriff is in North alone."""
    state(folder / "audit.db")
    return State(folder / "audit.db")
