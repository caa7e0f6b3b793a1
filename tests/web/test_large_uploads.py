"""An area's records are never held whole, and a page shows how far they have been read."""

import threading
import tracemalloc

import pytest

from audit.errors import AuditError
from audit.storage import transaction
from audit.workflow.audit_file import AuditFile
from audit.workflow.setting_up import InputFiles, given_files, uploads
from tests.web.test_area_uploads import MANIFESTS, send, send_all, state  # noqa: F401

RECORDS = b"Batch Name,Ballot Number,Governor\nHall 1,1,Ash\n"


@pytest.fixture
def finish(state, monkeypatch):  # noqa: F811
    """Every area has given its files. North's next ones stop at 40% until this is called."""
    send_all(state)
    started, released, check_area = threading.Event(), threading.Event(), uploads.check_area

    def slow(data, request, progress=None):
        if progress:
            progress(2, 5)
            started.set()
            released.wait(60)
        return check_area(data, request)

    def release():
        released.set()
        state.site.area_uploads["North"]._reader.join(60)

    monkeypatch.setattr(uploads, "check_area", slow)
    monkeypatch.setattr("audit.web.area_uploads.AreaUpload.wait", lambda _: started.wait(60))
    yield release
    released.set()


def test_a_slow_upload_shows_its_progress_and_holds_up_the_freeze(state, finish):  # noqa: F811
    north = state.invite("North")
    tab = north.open("/")
    assert "40% is read" in send(north, "North", records=RECORDS).text
    assert "earlier ones are still being read" in tab.press("Upload").text
    assert "from North are still being read" in state.admin.open("/preparation/freeze").text
    finish()
    page = north.open("/")
    assert "Your files are saved" in page.text and "The records have 1 card" in page.text


def test_a_slow_upload_that_is_refused_says_so_whenever_its_page_is_opened(state, finish):  # noqa: F811
    north = state.invite("North")
    send(north, "North", manifest=b"Batch,Ballots\nHall 1,fifty\n")
    finish()
    for page in (north.open("/"), north.open("/")):
        assert "row 2" in page.text and "None of the files" in page.text


def test_records_go_into_the_audit_and_out_again_in_parts(state, tmp_path, monkeypatch):  # noqa: F811
    size, sizes_read = 24_000_000, []
    for module in (transaction, given_files):
        monkeypatch.setattr(module, "BLOB_PART_BYTES", size // 100)

    def check_area(data, request, progress=None):
        sizes_read.extend(each.stat().st_size for each in request.files.records[0].iterdir())
        return checked

    file, records = AuditFile(state.path), tmp_path / "records.csv"
    records.write_bytes(RECORDS)
    checked = uploads.upload(file, "North", InputFiles(records=[records]))
    monkeypatch.setattr(uploads, "check_area", check_area)
    records.write_bytes(bytes(size))
    tracemalloc.start()
    uploads.upload(file, "North", InputFiles(records=[records]))
    uploads.area_check(file, "North")
    _, most_held = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert sizes_read == [size, size]
    assert most_held < size / 4


def test_records_that_change_while_they_are_read_are_not_kept(state, tmp_path):  # noqa: F811
    file, records = AuditFile(state.path), tmp_path / "records.csv"
    records.write_bytes(RECORDS)

    def change(*_):
        records.write_bytes(RECORDS.replace(b"Ash", b"Birch"))

    with pytest.raises(AuditError, match="changed while it was being read"):
        uploads.upload(file, "North", InputFiles(records=[records]), progress=change)
    assert not state.kinds("upload")
