"""The words that results use to head their columns."""

import re
from enum import Enum, auto
from functools import lru_cache

from audit.readers.results.labels import Kind, kind_of
from audit.readers.tables.columns import words


class Holds(Enum):
    """What a column holds."""

    OFFICE = auto()
    FIRST_NAME = auto()
    SURNAME = auto()
    KNOWN_AS = auto()
    CANDIDATE = auto()
    PARTY = auto()
    VOTES = auto()
    ELECTED = auto()
    LEADER = auto()  # The heading of the winner's column.
    WRITE_IN_MARK = auto()
    CONTEST_ID = auto()
    CONTEST = auto()  # Areas that each have a contest, on the official's word.
    CONSTITUENCY = auto()
    WARD = auto()
    STATE = auto()
    DISTRICT = auto()
    AREA = auto()
    ELECTION = auto()
    PRECINCT = auto()
    MODE = auto()  # How the votes were cast.
    RANKED = auto()  # A step of a ranked count.
    SHARE_NEEDED = auto()  # Such as 2/3.
    FIGURE = auto()  # Numbers of one Kind.
    UNUSED = auto()  # Such as codes and dates.
    UNKNOWN = auto()


# From the places most likely to have a contest of their own to those that never do.
SEAT_PLACES = (Holds.CONTEST, Holds.CONSTITUENCY, Holds.WARD, Holds.STATE, Holds.DISTRICT)
PLACES = (*SEAT_PLACES, Holds.AREA, Holds.ELECTION, Holds.PRECINCT, Holds.MODE)
NAMES = (Holds.CANDIDATE, Holds.SURNAME, Holds.FIRST_NAME, Holds.PARTY)

_NAME = r"( ?(name|title|label|description|nm))?"
_CODE = r"(id|code|cd|number|num|no|nr|nbr)"
_WHOSE = r"(candidate ?s? ?)?"
_SHARE = r"(votes?|majority|share|pct|percent(age)?|approval)"
_PLACE_WORDS = {
    Holds.CONSTITUENCY: r"(parliamentary |westminster |assembly )?"
    r"(const(ituency)?|seat|riding|pcon\d*)|wahlkreis|circonscription|pc(?= name)|ac(?= name)",
    Holds.WARD: r"(electoral )?(ward|division)|electoral area",
    Holds.STATE: r"state( ut)?|territory",
    Holds.DISTRICT: r"(electoral |congressional |legislative )?dist(rict)?",
    Holds.AREA: r"(counting |local |reporting )?(area|authority|council|county|region|country"
    r"|borough|parish|city|town|township|municipality|jurisdiction|locality|province)"
    r"|gemeinde|commune",
    Holds.ELECTION: r"election|year|election (year|date)|stage|special|type of results?",
    Holds.PRECINCT: r"precinct|pct name|poll(?= n)|booth"
    r"|(polling|election|voting) (station|place|district)"
    r"|polling division|reporting unit|vote cent(er|re)|(ballot )?box|batch|tabulator"
    r"|(wahl|stimm)bezirk|bureau( de vote)?|mesa",
    Holds.MODE: r"mode|(vote |voting |ballot )(type|method|mode)|method|count(ing)? group",
}
# The first pattern that fits the whole heading says what its column holds.
HEADINGS = {
    Holds.OFFICE: r"(contest|race|office|question|measure|proposition|referendum|post|position)"
    + _NAME,
    Holds.FIRST_NAME: _WHOSE + r"((first|given|other|fore) ?(names?|nm)|vorname|prenom)",
    Holds.SURNAME: _WHOSE + r"(sur|last |last|family |nach)name",
    Holds.KNOWN_AS: r"(common|commonly used|ballot|preferred) name|(commonly )?known as",
    Holds.PARTY: rf"({_WHOSE}|choice |political |contest )"
    r"(party|affiliation|description|partei|parti|partido)"
    r"( (name|nm|label|ab|abbreviation|abbrev|abbr|code|short|detailed|simplified"
    r"|affiliation|if any))?",
    Holds.CANDIDATE: rf"(candidates?( s)?|choice|option|answer|response|selection|nominee){_NAME}"
    r"|(candidate |full |person )?(full )?name|name of candidate|kandidat(in)?|candidat[oe]?|nom",
    Holds.VOTES: r"(number (of )?|no of |num ?|candidate ?(poll )?)?"
    r"(votes?|count|tally|stimmen|voix|votos|stemmen)"
    r"( (count|received|obtained|polled|recorded|secured|won|for candidate))?",
    Holds.ELECTED: r"(is |election )?(elected|winner|won|result|outcome|status)"
    r"( y n| yes no| candidate indicator)?"
    r"|(if|whether) (the )?(candidate )?(is |was )?elected\b.*",
    Holds.LEADER: r"(first|winning) party",
    Holds.WRITE_IN_MARK: r"(is )?write ?in",
    Holds.CONTEST_ID: r"(ons|gss|constituency|ward|seat|division|electoral district|contest|race) "
    rf"{_CODE}|pcon\d* ?cd",
    Holds.RANKED: r"(.* )?(round ?\d+|(stage|count) \d+|(1st|2nd|first|second|final) (round|choice)"
    r"|pref(erence)?s?|exhausted|transfer(s|red)?)( .*)?|(rcv )?round( number)?|count number",
    Holds.SHARE_NEEDED: r"(.* )?(threshold|super ?majority|to pass)( .*)?|requirement"
    rf"|({_SHARE} )?(required|needed)( {_SHARE}| to win)?|{_SHARE} requirement|pass(ing)? {_SHARE}",
    **{holds: rf"({place})({_NAME}| {_CODE})" for holds, place in _PLACE_WORDS.items()},
}
UNUSED_HEADINGS = (
    r"(.* )?(id|code|cd|number|nbr|fips|pct|perc|percent|percentage|share|swing|ur[il]|gender|sex"
    r"|incumbent|indicator|address|notes?|comments?|remarks?|source|date|time|type|version"
    r"|updated|slug|email|french|middle names?( s)?|residence|occupation|age)"
    r"|(pct|percent|percentage|share|change in|unnamed|member|sitting|former|declaration)\b.*"
    r"|(.* )?change|(ballot |sort |list )?(rank|position|order|index|row)"
    r"|(s|sl|sr|serial) ?no?"
    r"|second party|state (po|ab\w*|cen|ic)|num \w+ (total|rptg)"
)
_FITS = {holds: re.compile(pattern) for holds, pattern in HEADINGS.items()}
_UNUSED = re.compile(UNUSED_HEADINGS)


@lru_cache(maxsize=4096)
def meaning_of(heading: str) -> tuple[Holds, Kind]:
    """Return what a heading says that its column holds and, for a figure, of which kind."""
    whole = _meaning(heading)
    if whole[0] is not Holds.UNKNOWN:
        return whole
    # Canada writes "Name_English/Nom_Anglais", and "Rejected Ballots for Polling Station".
    english = words(re.split("/| - ", heading)[0])
    return _meaning(re.sub(" (english|for polling station)$", "", english))


def _meaning(heading: str) -> tuple[Holds, Kind]:
    plain, kind = words(heading), kind_of(heading)
    for holds, pattern in _FITS.items():
        if pattern.fullmatch(plain):
            return holds, kind
    if kind is not Kind.CANDIDATE:
        return Holds.FIGURE, kind
    return Holds.UNUSED if _UNUSED.fullmatch(plain) else Holds.UNKNOWN, kind


def is_code_or_share(heading: str) -> bool:
    """Whether a heading, such as "Ward code" or "Ash %", says that its numbers count nothing."""
    marks = {"id", "code", "cd", "number", "fips", "pct", "perc", "percent", "percentage", "share"}
    plain = words(heading).split()
    if "name" in plain:  # "Pct name" is a precinct's.
        return False
    return "%" in heading or (len(plain) > 1 and not marks.isdisjoint(plain))
