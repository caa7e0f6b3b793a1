import pytest

from audit import limits
from audit.errors import AuditError
from audit.readers.sources import Source, load_sources, unpack
from tests.readers.files import xlsx, zipped


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def names(sources):
    return [source.name for source in sources]


def test_files_keep_their_order_while_folders_and_zips_are_sorted(tmp_path):
    packed = zipped({"y/2.csv": "5", "x/1.csv": "6"})
    write(tmp_path, {"z.csv": b"1", "in/b.csv": b"2", "in/a/c.csv": b"3", "in/m.zip": packed})
    sources = load_sources([tmp_path / "z.csv", tmp_path / "in"])
    assert [(source.name, source.content) for source in sources] == [
        ("z.csv", b"1"),
        ("in/a/c.csv", b"3"),
        ("in/b.csv", b"2"),
        ("in/m.zip/x/1.csv", b"6"),
        ("in/m.zip/y/2.csv", b"5"),
    ]
    assert unpack(sources) == sources


def test_only_litter_is_skipped(tmp_path):
    litter = ["__MACOSX/a.csv", ".DS_Store", "~$a.xlsx", ".~lock.a.csv#", "Thumbs.db", "a.sha256"]
    files = {name: name.encode() for name in [*litter, "a.csv", "b", "c.pdf"]}
    write(tmp_path / "m", files)
    expected = ["m/a.csv", "m/b", "m/c.pdf"]
    assert names(load_sources([tmp_path / "m"])) == expected
    assert names(unpack([Source("m", zipped(files))])) == expected


def test_a_workbook_stays_whole():
    book = xlsx([["Batch", "Ballots"]])
    assert unpack([book]) == [book]


def test_names_are_relative_and_unique(tmp_path):
    write(tmp_path, {"north/m.csv": b"1", "south/m.csv": b"2"})
    paths = [tmp_path / "north/m.csv", tmp_path / "south/m.csv"]
    assert names(load_sources(paths)) == ["north/m.csv", "south/m.csv"]
    uploads = [Source("m.csv", b"1"), Source("../M.csv", b"2"), Source("C:\\a\\m.csv", b"3")]
    assert names(unpack(uploads)) == ["m.csv", "M (2).csv", "a/m.csv"]
    assert names(unpack([Source("z.zip", zipped({"/../../m.csv": "1"}))])) == ["z.zip/m.csv"]


def test_the_same_file_twice_is_refused(tmp_path):
    write(tmp_path, {"in/a.csv": b"1"})
    with pytest.raises(AuditError, match=r"a\.csv is the same file as in/a\.csv"):
        load_sources([tmp_path / "in", tmp_path / "in/a.csv"])


def test_a_missing_file_and_an_empty_folder_are_refused(tmp_path):
    with pytest.raises(AuditError, match=r"absent\.csv cannot be read"):
        load_sources([tmp_path / "absent.csv"])
    with pytest.raises(AuditError, match="holds no files"):
        load_sources([tmp_path])


def test_a_cut_off_or_empty_zip_is_refused():
    with pytest.raises(AuditError, match="cannot be unpacked"):
        unpack([Source("m.zip", zipped({"a.csv": "1" * 99})[:-30])])
    with pytest.raises(AuditError, match="holds no files"):
        unpack([Source("m.zip", zipped({}))])


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(AuditError, match="200 MB"):
        load_sources([tmp_path / "big.csv"])


@pytest.mark.parametrize(
    "contents",
    [
        [zipped({"a.csv": "1" * 10_001})],
        [zipped({"inner.zip": zipped({"a.csv": "1" * 10_001})})],
        [zipped({"[Content_Types].xml": "", "sheet.xml": "1" * 10_001})],
        [zipped({"a.csv": "1" * 6000}), b"2" * 6000],
    ],
    ids=["zip", "zip in a zip", "workbook", "together"],
)
def test_the_limit_is_on_the_size_once_unpacked(monkeypatch, contents):
    monkeypatch.setattr(limits, "INPUT_BYTES", limits.Limit(10_000, "10 kB"))
    with pytest.raises(AuditError, match="limit of 10 kB"):
        unpack([Source("upload", content) for content in contents])
