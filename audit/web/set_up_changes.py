"""What a set-up's form sent: files, boxes, answers and the contests that were ticked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from flask import request

from audit.advice import Field
from audit.errors import Question
from audit.names import fold
from audit.readers.tables.columns import headings_given
from audit.readers.tables.rows import NO_HEADINGS
from audit.web.pages import typed, typed_lines
from audit.web.previews import Preview
from audit.web.set_up_form import BOXES, FILES, LEFT, RULES, Said, SetUpForm
from audit.web.set_up_reading import HeldSetUp, Offered, Understood
from audit.workflow.setting_up.options import FLAGS


def take_files(held: HeldSetUp) -> bool:
    """Add, replace and remove files, and return whether any was."""
    before = held.files.of(*FILES.values())
    for old in before:
        sent = request.files.get(f"replace-{old.key}")
        if sent or old.key in request.form.getlist("remove"):
            held.files.take(old.kind, [sent] if sent else [])
            held.files.remove(old.key)
    for box, kind in FILES.items():
        for name in held.files.take(kind, request.files.getlist(box)):
            held.notices.append(f"{name} has replaced the earlier file of that name.")
    return held.files.of(*FILES.values()) != before


def with_boxes(form: SetUpForm, usual_limit: str) -> SetUpForm:
    boxes = dict(form.boxes)
    for what in BOXES:
        if what in FLAGS or what.value in request.form:  # A box that is not ticked is not sent.
            boxes[what] = "\n".join(typed_lines(what.value))
    boxes[Field.RISK_LIMIT] = boxes.get(Field.RISK_LIMIT) or usual_limit
    # What is typed in a box takes the place of an earlier answer of that kind.
    retyped = [what for what, text in boxes.items() if text != form.boxes.get(what, "")]
    of_a_majority = "of-a-majority" in request.form
    if not of_a_majority:
        retyped.append(Field.MAJORITY)
    return replace(
        form,
        of_a_majority=of_a_majority,
        boxes={what: text for what, text in boxes.items() if text},
        left=typed("left") if typed("left") in LEFT else form.left,
        name=typed("name"),
        contest_name=typed("contest-name"),
        said=tuple(each for each in form.said if each.given.what not in retyped),
    )


def with_choices(held: HeldSetUp, shown: Understood) -> SetUpForm:
    """Apply the controls that name things by their number on the page."""
    taken_back = request.form.getlist("take-back", type=int)
    said = tuple(each for i, each in enumerate(held.form.said) if i not in taken_back)
    form = with_rules(replace(held.form, said=said), held.ruled(shown.offered))
    form = _with_previews(form, shown.previews)
    if shown.question and not taken_back:
        form = replace(form, said=(*form.said, *_answers(shown.question)))
    if shown.parties:
        return _with_parties(form, list(shown.parties))
    return _with_contests(form, shown.offered) if len(shown.offered) > 1 else form


def with_design(form: SetUpForm, shown: Understood) -> SetUpForm:
    for i, work in enumerate(shown.designs):
        if typed("design") == str(i):
            return form.with_design(work.how)
    return form


def _answers(question: Question) -> Iterator[Said]:
    picked = request.form.getlist("doubt", type=int)
    for i, answer in enumerate(question.answers):
        if i in picked:
            yield Said(question.cause, answer.label, answer.given)


def _with_contests(form: SetUpForm, offered: Sequence[Offered]) -> SetUpForm:
    targets = set(request.form.getlist("target", type=int))
    observed = set(request.form.getlist("observed", type=int)) - targets
    return replace(
        form,
        targets=tuple(each.name for i, each in enumerate(offered) if i in targets),
        observed=tuple(each.name for i, each in enumerate(offered) if i in observed),
    )


def _with_parties(form: SetUpForm, offered: Sequence[str]) -> SetUpForm:
    """What was said of a party's name is taken back once other parties are ticked."""
    ticked = request.form.getlist("party", type=int)
    parties = tuple(name for i, name in enumerate(offered) if i in ticked)
    if parties == form.parties:
        return form
    said = tuple(each for each in form.said if each.given.what is not Field.MAJORITY)
    return replace(form, parties=parties, said=said)


def with_rules(form: SetUpForm, ruled: Sequence[str]) -> SetUpForm:
    rules, said = dict(form.rules), form.said
    for i, contest in enumerate(ruled):
        for what in RULES:
            before = form.rule(contest, what.value)
            text = request.form.get(f"{what.value}-{i}", before).strip()
            if text != before:
                rules[contest, what] = text
                said = tuple(each for each in said if not each.is_about(what, contest))
    return replace(form, rules={key: text for key, text in rules.items() if text}, said=said)


def _with_previews(form: SetUpForm, previews: Sequence[Preview]) -> SetUpForm:
    said = form.said
    for i, preview in enumerate(previews):
        before = "" if preview.heading_row is None else str(preview.heading_row)
        row = request.form.get(f"headings-{i}", before)
        if row != before:
            said = _with_heading_row(said, preview, row)
            continue
        for j, column in enumerate(preview.columns):
            role = request.form.get(f"column-{i}-{j}", column.role)
            if role != column.role:
                said = _with_role(said, preview, column.heading, role)
    return replace(form, said=said)


def _with_role(
    said: tuple[Said, ...], preview: Preview, heading: str, role: str
) -> tuple[Said, ...]:
    said = _without_roles(said, preview, heading)
    if role not in preview.roles:
        return said
    question = f'What does the column "{heading}" hold?'
    answer = f"It holds {preview.roles[role]}"
    return (*said, Said(question, answer, Field.COLUMN(f"{role}={heading}")))


def _without_roles(said: tuple[Said, ...], preview: Preview, heading: str) -> tuple[Said, ...]:
    earlier = {fold(f"{role}={heading}") for role in preview.roles}
    return tuple(each for each in said if fold(each.given.value) not in earlier)


def _with_heading_row(said: tuple[Said, ...], preview: Preview, row: str) -> tuple[Said, ...]:
    """Other headings give the columns other names, so what was said of them is taken back."""
    for column in preview.columns:
        said = _without_roles(said, preview, column.heading)
    if preview.heading_row is not None:
        earlier = headings_given(preview.file, preview.heading_row)
        said = tuple(each for each in said if each.given != earlier)
    answers = {number: f"They are in row {number}" for number in preview.first_rows}
    answers[NO_HEADINGS] = "It has no headings"
    question = f"Where are the headings of {preview.file}?"
    for number, answer in answers.items():
        if row == str(number):
            said += (Said(question, answer, headings_given(preview.file, number)),)
    return said
