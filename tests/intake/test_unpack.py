import gzip
import io
import json
import struct
import sys
import tarfile
import zipfile
import zlib
from functools import partial
from importlib import import_module

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chatbinder import limits
from chatbinder.files import File, FileIndex
from chatbinder.intake.streams import Window
from chatbinder.model import Problem
from chatbinder.readers.reader import Found
from chatbinder.readers.scan import Scanner
from tests.support.exports import PNG, chat, chats
from tests.support.reading import as_bytes, json_lines, read, read_files, read_zip, record_of, scan, zipped

EXPORT = {"conversations-000.json": chats("AB"), "kite.png": PNG, "conversations-001.json": chats("C")}

zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(as_bytes(content))
            archive.addfile(info, io.BytesIO(as_bytes(content)))
    return buffer.getvalue()


class _Unseekable(io.BytesIO):
    def seek(self, *_):
        raise OSError


def streamed(members, compression=zipfile.ZIP_DEFLATED, zip64=False):
    """A ZIP as a server writes it: each member's sizes follow its data."""
    buffer = _Unseekable()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in members.items():
            with archive.open(name, "w", force_zip64=zip64) as member:
                member.write(as_bytes(content))
    return buffer.getvalue()


def zip64(members):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 10)
        return zipped(members)


def without_descriptor_marks(members):
    return streamed(members).replace(b"PK\7\x08", b"")


PACKINGS = {
    "zip": zipped,
    "stored": partial(zipped, compression=zipfile.ZIP_STORED),
    "streamed": streamed,
    "streamed and stored": partial(streamed, compression=zipfile.ZIP_STORED),
    "streamed ZIP64": partial(streamed, zip64=True),
    "ZIP64": zip64,
    "padded": lambda members: zipped(members) + b"\0" * 100,
    "deflated in a zip": lambda members: zipped({"part-1.zip": zipped(members)}),
    "stored in a zip": lambda members: zipped({"part": zipped(members)}, zipfile.ZIP_STORED),
    "tar": tarred,
    "tgz": lambda members: gzip.compress(tarred(members)),
    "tgz in two streams": lambda members: (
        gzip.compress(tarred(members)[:700]) + gzip.compress(tarred(members)[700:])
    ),
    "zip in a tgz": lambda members: gzip.compress(tarred({"a.zip": zipped(members)})),
    "zipped again on macOS": lambda members: zipped(
        {"my chats/": b"", "my chats/.DS_Store": b"\0\0\0\1Bud1", "__MACOSX/my chats/._a.json": chats("Z")}
        | {f"my chats/{name}": content for name, content in members.items()}
    ),
    "zipped on Windows": lambda members: zipped({f"chats\\{name}": each for name, each in members.items()}),
}


@pytest.mark.parametrize("packing", PACKINGS)
def test_every_packing_gives_the_same_chats_and_files(packing):
    index = FileIndex()
    reading = read_files({"download": PACKINGS[packing](EXPORT)}, index)
    assert (reading.titles, reading.problems) == (["A", "B", "C"], [])
    assert [file.read() for file in index.named("KITE.png")] == [PNG]


def test_a_gzipped_file_and_a_folder_are_read():
    assert read(gzip.compress(as_bytes(chats())), "conversations.json.gz").titles == ["A", "B", "C"]
    assert read_files({f"export/{name}": each for name, each in EXPORT.items()}).titles == ["A", "B", "C"]


def test_a_stored_zip_in_a_zip_is_read_in_place():
    events = Scanner(FileIndex(), spool=None).scan([File.of("a.zip", PACKINGS["stored in a zip"](EXPORT))])
    assert sum(isinstance(event, Found) for event in events) == 3


def test_a_log_compressed_with_zstandard_is_read_and_a_cut_one_is_named():
    log = zstd.compress(json_lines(map(varied, "ABC")))
    assert read_zip({"sessions/a.jsonl.zst": log}).titles == ["A", "B", "C"]
    assert read(log[:-9], "a.jsonl.zst").codes == ["cut_archive"]


def test_an_archive_of_another_kind_beside_the_chats_is_named():
    reading = read_zip({"conversations.json": chats("A"), "older.7z": b"7z\xbc\xaf" + bytes(40)})
    assert reading.problems == [Problem("unsupported_archive", "export.zip/older.7z")]


@pytest.mark.parametrize(("raw", "name"), [("é.png".encode(), "é.png"), (b"\x82\x82.png", "éé.png")])
def test_names_without_the_utf8_flag_are_decoded(raw, name):
    index = FileIndex()
    read_files({"a.zip": zipped({"XX.png": PNG}).replace(b"XX.png", raw)}, index)
    assert index.named(name)


def test_the_unicode_name_in_an_extra_field_wins():
    info, name = zipfile.ZipInfo("__.png"), "日本.png".encode()
    info.extra = struct.pack("<HHBI", 0x7075, 5 + len(name), 1, zlib.crc32(b"__.png")) + name
    index = FileIndex()
    read_files({"a.zip": zipped({info: PNG})}, index)
    assert index.named("日本.png")


def test_offsets_that_wrapped_at_4_gib_are_found():
    data = streamed(EXPORT)
    split, gap = data.index(b"PK\3\4", 4), 1 << 32

    def read_at(at, count):
        if at < split:
            return data[at : min(split, at + count)]
        return bytes(min(count, split + gap - at)) if at < split + gap else data[at - gap : at - gap + count]

    size = len(data) + gap
    events = list(scan([File("a.zip", size, lambda: io.BufferedReader(Window(read_at, size, bool)))]))
    assert [record_of(event)["title"] for event in events if isinstance(event, Found)] == ["A", "B", "C"]


def varied(title):
    return chat(title, " ".join(str(hash((ord(title), number))) for number in range(600)))


@pytest.mark.parametrize("packing", sorted(set(PACKINGS) - {"zipped again on macOS", "tgz in two streams"}))
def test_an_archive_cut_short_gives_what_came_before(packing):
    data = PACKINGS[packing]({"conversations.json": [varied(title) for title in "ABCDE"]})
    reading = read(data[: len(data) // 2], "export")
    assert reading.titles == ["A", "B"]
    assert [(p.code, p.file, p.detail, p.incomplete) for p in reading.problems] == [
        ("cut_archive", "export", "2", True)
    ]


@pytest.mark.parametrize("pack", [zipped, streamed, without_descriptor_marks, PACKINGS["streamed ZIP64"]])
def test_a_damaged_directory_is_replaced_by_the_local_headers(pack):
    data = pack(EXPORT)
    reading = read(data[: data.index(b"PK\1\2") + 20])
    assert (reading.titles, reading.codes) == (["A", "B", "C"], ["damaged_archive"])


def test_an_inner_directory_is_not_taken_for_the_outer_one():
    data = zipped(
        {"a.zip": zipped({"a": chats("A")}), "b.zip": zipped({"b": chats("B")})}, zipfile.ZIP_STORED
    )
    assert read(data[: data.rindex(b"PK\5\6") - 20]).titles == ["A", "B"]


def test_a_damaged_member_keeps_its_start_and_the_other_members():
    packer = zlib.compressobj(wbits=-15)
    start = packer.compress(as_bytes(chats("AB"))[:-20]) + packer.flush(zlib.Z_FULL_FLUSH)
    data = bytearray(zipped({"one.json": start + b"\xff" * 40, "two.json": chats("C")}, zipfile.ZIP_STORED))
    directory = data.index(b"PK\1\2")
    data[directory + 10] = zipfile.ZIP_DEFLATED
    struct.pack_into("<I", data, directory + 24, 9999)
    reading = read(bytes(data))
    assert (reading.titles, reading.codes) == (["A", "C"], ["damaged_archive"])


def test_a_file_with_a_wrong_checksum_raises_oserror():
    index = FileIndex()
    read_files(
        {"a.zip": zipped({"file-a.dat": b"picture"}, zipfile.ZIP_STORED).replace(b"picture", b"pictura")},
        index,
    )
    with pytest.raises(OSError, match="damaged"):
        index.named("file-a.dat")[0].read()


def test_an_encrypted_zip_is_explained_once():
    data = zipped(EXPORT).replace(b"\x14\0\0\0\x08\0", b"\x14\0\1\0\x08\0")
    assert [(problem.code, problem.file) for problem in read(data, "a.zip").problems] == [
        ("encrypted", "a.zip")
    ]


@pytest.mark.parametrize(
    "data", [zipped(EXPORT, zipfile.ZIP_BZIP2), b"7z\xbc\xaf\x27\x1c" + bytes(40)], ids=["bzip2", "7z"]
)
def test_other_compression_is_explained(data):
    assert read(data).codes == ["unsupported_archive"]


@pytest.mark.parametrize(
    "bomb",
    [zipped({"big.json": b" " * 3_000_000}), gzip.compress(b" " * 3_000_000)],
    ids=["zip", "gzip"],
)
def test_expansion_past_the_limit_refuses_that_item_only(bomb, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_FREE_BYTES", 100_000)
    reading = read_zip({"bomb": bomb, "chats": chats("A")})
    assert (reading.titles, reading.codes) == (["A"], ["expands_too_much"])


def test_nesting_past_the_limit_is_refused():
    data = as_bytes(chats("A"))
    for _ in range(limits.ARCHIVE_DEPTH):
        data = zipped({"inner": data})
    assert read(data).titles == ["A"]
    assert read(zipped({"inner": data})).codes == ["nested_too_deep"]


@pytest.mark.parametrize("pack", [zipped, tarred, lambda members: zipped(members)[:-30]])
def test_members_past_the_limit_are_refused(pack, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_MEMBERS", 2)
    assert read(pack(EXPORT)).codes == ["too_many_members"]


def test_many_media_members_are_not_opened():
    data = zipped({f"photos/{number}.jpg": PNG for number in range(500)} | {"a.json": chats("A")})
    opened = []
    list(scan([File("a.zip", len(data), lambda: opened.append(1) or io.BytesIO(data))]))
    assert len(opened) < 10


def test_a_file_that_cannot_be_opened_spares_the_others():
    def refuse():
        raise PermissionError

    events = list(scan([File("gone", 9, refuse), File.of("a", json.dumps(chats("A")).encode())]))
    assert [event.code for event in events if hasattr(event, "code")] == ["unreadable"]
    assert sum(isinstance(event, Found) for event in events) == 1


PACKED = {name: pack(EXPORT) for name, pack in PACKINGS.items()}


@given(
    st.sampled_from(sorted(PACKED)),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 255)), max_size=4),
    st.floats(0.5, 2),
)
def test_any_damage_gives_conversations_or_a_problem(packing, edits, kept):
    data = bytearray(PACKED[packing])
    for where, byte in edits:
        data[int(where * (len(data) - 1))] = byte
    index = FileIndex()
    reading = read_files({"export": bytes(data[: int(len(data) * kept)])}, index)
    assert len(reading.titles) == 3 or reading.problems or "tar" in packing
    for file in index.named("kite.png"):
        try:
            assert file.read() == PNG or "tar" in packing or reading.problems
        except OSError:
            continue
