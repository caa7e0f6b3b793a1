"""Every route against two areas' people and the state's."""

import re

import pytest

from tests.web.counties import counties
from tests.web.room import Person
from tests.web.test_access import ADMIN, AREA, BOARD, OBSERVER, RULES, VISITOR, observer, token

NUMBERS = {"North": 1, "South": 2}
# What only one area's pages may show: its name, its people, and North's own contest.
OWN_WORDS = {"North": "North|Alder|Sheriff|Elm", "South": "South|Cedar"}


@pytest.fixture
def state(tmp_path):
    """In each of two areas, a member has read a ballot, and the administrator entered another."""
    state = counties(tmp_path)
    state.draw_all("Every area")
    state.people = {VISITOR: Person(state), OBSERVER: observer(state), ADMIN: state.admin}
    for area, name in (("North", "Alder"), ("South", "Cedar")):
        administrator, member = state.invite(area), Person(state)
        slip = administrator.open("/").press("Print the boards").passphrases[0]
        member.sign_in(slip).press("Go to", name_1=name)
        first = next(each for each in state.errands(area) if each.contests == ["Governor"])
        member.read(first.pull.draw, "Ash")
        header, *rows = state.filled_list(administrator, area).splitlines()
        state.send_list(administrator, area, b"\n".join([header, rows[-1]]))
        state.people |= {f"{AREA} {area}": administrator, f"{BOARD} {area}": member}
    return state


def addresses(state):
    """Yield each route with each area in its address, and each area's draws and entries."""
    rules = sorted(state.app.url_map.iter_rules(), key=lambda rule: rule.rule == "/sign-out")
    draws = [state.errands(area)[-1].pull.draw for area in NUMBERS]
    entries = [each.number for kind in ("ballot", "reading") for each in state.kinds(kind)]
    for rule in rules:
        values = {"name": ["style.css"], "suffix": ["csv"], "area": NUMBERS.values()}
        values |= {"draw": draws, "number": entries if "/log/" in rule.rule else [1, 2]}
        urls = [rule.rule]
        for part, name in re.findall(r"(<(?:[^>]*:)?(\w+)>)", rule.rule):
            urls = [url.replace(part, str(each)) for url in urls for each in values.get(name, [1])]
        for url in urls:
            yield from ((rule.rule, method, url) for method in {"GET", "POST"} & rule.methods)


@pytest.mark.parametrize(
    "who", [VISITOR, OBSERVER, ADMIN, f"{BOARD} South", f"{AREA} North", f"{AREA} South"]
)
def test_nobody_reads_or_writes_what_is_anothers(state, who):
    role, _, area = who.partition(" ")
    person = state.people[who]
    fields = {"csrf_token": token(person), "as_of": 0}
    others = "|".join(["Isle", *(words for name, words in OWN_WORDS.items() if name != area)])
    for rule, method, url in addresses(state):
        allowed = role in RULES[rule]
        if role == AREA and url.startswith("/areas/"):
            allowed = allowed and url.split("/")[2] == str(NUMBERS[area])
        before = state.path.read_bytes()
        response = person.client.open(url, method=method, data=fields if method == "POST" else None)
        assert response.status_code < 500, (method, url)
        assert (response.status_code == 403) == (not allowed), (method, url)
        if not allowed:
            assert state.path.read_bytes() == before, (method, url)
        if role not in (ADMIN, OBSERVER) and rule != "/assets/<name>":
            text = re.sub(r'(value|src)="[^"]*"', "", response.get_data().decode(errors="replace"))
            assert not re.search(rf"\b({others})\b", text), (method, url)


def test_observers_follow_an_area_and_see_its_marks_once_the_round_has_closed(state):
    watcher = state.people[OBSERVER]
    page = watcher.open("/observers").follow("South")
    assert re.search(r"Board 201 Cedar 1 of \d+ Reading", page.text)
    unread = page.follow("Open its report").text
    assert ("The round is still open" in unread, bool(re.search(r"Ash \d", unread))) == (
        True,
        False,
    )
    for area in ("North", "South", "Isle"):
        state.send_list(state.admin, area)
    assert re.search(r"Ash \d", page.follow("Open its report").text)
