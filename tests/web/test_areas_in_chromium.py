"""The pages of areas fit a phone, and all can use them."""

from audit.readers.sources import Source
from audit.workflow.setting_up import InputFiles, uploads
from tests.browser import in_both_browsers
from tests.requests import request_of
from tests.web.driving import check, give, press
from tests.web.room import SEED
from tests.web.test_area_uploads import MANIFESTS, RESULTS, TOTALS


@in_both_browsers
def test_from_the_invitation_to_the_boards(device, server):
    request = request_of(results=[Source("results.csv", RESULTS)], areas=list(MANIFESTS))
    file = uploads.leave_open(server.site.path, request, "Clerk")
    manifest, totals = Source("m.csv", MANIFESTS["South"]), Source("t.csv", TOTALS["South"])
    uploads.upload(file, "South", InputFiles(manifests=[manifest], batch_totals=[totals]))
    state = device(server.link)
    press(state, "Invite the areas")
    check(state, "invitations")
    press(state, "Invite: North")
    north = device(state.inner_text(".link"))
    give(north, "Manifests", MANIFESTS["North"])
    give(north, "Batch totals", TOTALS["North"].replace(b"Governor", b"GOV"))
    press(north, "Upload")
    check(north, "area-files")

    press(state, "Back to the audit")
    check(state, "preparation")
    state.get_by_role("combobox").select_option("Governor")
    press(state, "Match GOV")
    press(state, "Check before freezing")
    check(state, "freeze")
    press(state, "Freeze the set-up")
    press(state, "Plan the round")
    state.get_by_label("Every area counts something").check()
    check(state, "plan-all")
    press(state, "Fix the sizes")
    state.keyboard.type(SEED)
    check(state, "dice-all")
    press(state, "Draw the batches")
    press(state, "Go on to the areas")
    check(state, "state")
    north.reload()
    check(north, "area")
