"""The library file: what it promises to later releases, and what it makes of a bad one."""

import gzip
import random
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from msgspec import msgpack

from chatbinder import Archive, NothingToReadError
from chatbinder import model as m
from chatbinder.files import File, NoRoomError
from chatbinder.library import Library
from chatbinder.library.checking import _is_shallow, sound_model
from chatbinder.library.database import LibraryError
from chatbinder.library.library_file import LibraryFile
from chatbinder.library.marks import Mark
from tests.support.chatgpt import chat, example_chats, example_zip, export_zip, png
from tests.support.exporting import documents, export_all, library_of
from tests.support.reading import zipped
from tests.support.samples import sample_params

HARBOUR = "chatgpt:c2"


@contextmanager
def opened(path):
    file = LibraryFile(path, create=True)
    with file.library, file.alone():
        yield file.library


def add(library, name, data):
    list(library.add([File.of(name, data)]))


def change(path, sql, *values):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(sql, values)


@pytest.fixture
def path(tmp_path):
    (export := tmp_path / "june.zip").write_bytes(example_zip())
    Archive(export, library=tmp_path / "library").close()
    export.unlink()
    return tmp_path / "library"


@pytest.mark.parametrize("dropped", [False, True])
def test_version_1_opens_whole(tmp_path, dropped):
    with closing(sqlite3.connect(path := tmp_path / "old")) as db:
        db.executescript(Path(__file__).with_name("version_1.sql").read_text("utf-8"))
    with library_of(path) if dropped else opened(path) as library:
        (shown,), conversation = library.find(), library.load("claude:t1")
        assert (shown.title, shown.project, shown.tags, shown.starred) == (
            "Low water",
            "Sailing",
            ("boat",),
            False,
        )
        assert library.marks[shown.key] == Mark(
            title="Low water", starred=False, tags=("boat",), leaf="b", omitted=frozenset("b"),
            paragraphs=frozenset("p"), place="a", exported=40,
        )  # fmt: skip
        assert m.decode_model(library.model(shown.key)).messages["q"].parts[1].file.data == b"chart"
    source = m.Source(url="https://example.org/tides", title="Tide tables")
    asked = [
        m.Text(text="When is low water?"),
        m.Image(name="chart.png", alt="A chart", file=m.FileRef(path="x.zip/chart.png", size=5),
                url="https://example.org/c"),
        m.Attachment(name="log.txt", media_type="text/plain", size=3, file=m.FileRef.of("log.txt", b"ebb"),
                     text="ebb", pasted=True),
    ]  # fmt: skip
    answered = [
        m.Thinking(text="Look it up."),
        m.ToolCall(name="almanac", input="June", output="noon", language="text", is_error=True),
        m.Text(text="At noon.", citations=(m.Citation(at=8, source=source),), continues=True),
        m.Artifact(
            title="Table", text="low = 12", language="python", key="k", citations=(m.Citation(1, source),)
        ),
        m.Gap(notice=m.Notice("cut_off", "table")),
    ]
    messages = [
        m.Message(id="q", role="user", parts=asked, time=1750000000, original={"role": "user"}),
        m.Message(id="a", role="assistant", parts=answered, parent="q", time=1750000060, model="m-1",
                  sources=[source], whole_turn=True),
        m.Message(id="b", role="user", parts=[m.Text("My berth is nine.")], parent="a"),
    ]  # fmt: skip
    assert conversation == m.Conversation(
        platform="claude", id="t1", title="Tides", messages={one.id: one for one in messages}, current="b",
        created=1750000000, updated=1750000060, url="https://example.org/t1", project="p-7", starred=True,
        instructions="Be brief.", notices=[m.Notice("no_sources")], derived_title=True, secondhand=True,
    )  # fmt: skip


@pytest.mark.parametrize("sample", sample_params("*/*.json"))
def test_whatever_is_read_passes_the_checks_on_a_stored_model(sample):
    library = library_of(sample)
    assert [
        key for key in library.entries if sound_model(key, library.stored(key)) != library.load(key)
    ] == []


def test_pictures_reach_another_process_from_a_kept_and_from_a_dropped_library(path):
    def written(library, jobs):
        # The report accounts for the files that were opened.
        return export_all(library, "md", jobs)[0] | {"chatbinder-report.txt": b""}

    expected = written(library_of(example_zip()), 1)
    with opened(path) as library:
        assert written(library, 2) == expected
    assert written(library_of(path), 2) == expected


def test_marks_outlast_a_newer_export_and_its_files_are_stored_once(path):
    with opened(path) as library, library.transaction():
        library.mark(HARBOUR, title="Quayside", tags=("art",))
    with opened(path) as library:
        library.note_exported(library.entries)
        add(library, "july.zip", example_zip())
        assert library.unexported() == []
        add(library, "august.zip", export_zip([chat("Which knot holds a kite line?", "A bowline.", "Why?")]))
    with opened(path) as library:
        assert library.unexported() == ["chatgpt:c1"]
        assert [hit.summary.key for hit in library.searcher.search("quayside tag:art")] == [HARBOUR]
        files, _ = export_all(library, "md")
        assert any(data.startswith(b"# Quayside\n") for data in documents(files).values())
        assert png() in files.values()
        assert library.db.execute("SELECT count(*) FROM files").fetchone() == (2,)


def test_merging_libraries_keeps_out_what_either_left_out(path):
    with opened(path) as library, library.transaction():
        library.mark(HARBOUR, title="Theirs", tags=("Art",), omitted=frozenset("a"), starred=True)
    library = library_of(example_zip())
    with library.transaction():
        library.mark(HARBOUR, title="Ours", tags=("art", "sea"), omitted=frozenset("b"))
    add(library, "renamed.bin", path.read_bytes())
    (june,) = library.marks[HARBOUR].read_from
    joined = Mark("Ours", True, ("art", "sea"), omitted=frozenset("ab"), read_from=(june,))
    assert (library.marks[HARBOUR], june.path) == (joined, "june.zip")


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.zip", lambda data: zipped({"a.chatbinder": data, "__MACOSX/._a.chatbinder": b"\0\5"})),
        ("a.chatbinder", lambda data: zipped({"a": data})),
        ("a.chatbinder.gz", gzip.compress),
    ],
)
def test_a_library_opens_from_an_archive(path, name, pack):
    packed = pack(path.read_bytes())
    with Library() as library, opened(path) as plain:
        add(library, name, packed)
        assert (library.problems, library.summaries) == ([], plain.summaries)
        assert library.model(HARBOUR) == plain.model(HARBOUR)


def test_a_removed_conversation_leaves_no_byte(path):
    traces = [b"arbour", b"uayside", b"sketch", png()]
    with opened(path) as library:
        with library.transaction():
            library.mark(HARBOUR, title="Quayside")
        list(library.searcher.index())
    assert all(trace in path.read_bytes() for trace in traces)
    with opened(path) as library:
        with library.transaction():
            library.erase(HARBOUR)
        list(library.searcher.index())
    assert [trace for trace in traces if trace in path.read_bytes()] == []
    assert list(path.parent.iterdir()) == [path]


def test_a_full_disk_leaves_what_was_stored(path):
    with opened(path) as library:
        library.db.execute("PRAGMA max_page_count = 1")
        with pytest.raises(NoRoomError):
            add(library, "july.zip", export_zip([chat("Long? " * 20_000, "Yes.", id="long")]))
        assert len(library) == 3
    assert export_all(library_of(path), "md")[1].converted == 3


def broken(fault):
    conversation = library_of(example_chats()).load(HARBOUR)
    first, *_, last = conversation.messages.values()
    match fault:
        case "cycle":
            first.parent = last.id
        case "orphan":
            last.parent = "nobody"
        case "type":
            last.parts = 7
        case "time":
            last.time = float("nan")
        case "key":
            conversation.id = "c1"
        case "deep":
            last.original = {"a": "here"}
            return m.encode_model(conversation).replace(b"\xa4here", b"\x91" * 100_000 + b"\x01")
        case "text":
            return "no blob"
    return m.encode_model(conversation)


@pytest.mark.parametrize("fault", ["cycle", "orphan", "type", "time", "key", "deep", "text"])
def test_a_bad_model_costs_one_conversation_and_a_good_copy_mends_it(path, fault):
    change(path, "UPDATE models SET model = ? WHERE key = ?", broken(fault), HARBOUR)
    report = export_all(library_of(path), "md")[1]
    assert (report.converted, report.failed) == (2, 1)
    with opened(path) as library:
        report = export_all(library, "md")[1]
        assert [one.title for one in report.outcomes if one.has("failed")] == ["Harbour sketch"]
    with opened(path) as library:
        add(library, "june.zip", example_zip())
        assert export_all(library, "md")[1].converted == 3


def test_depth_is_measured_past_every_kind_of_value():
    values = [None, True, -1, -99, 200, 1 << 12, -(1 << 20), 1 << 40, 0.5, "é", "\x91" * 40, b"\x91" * 70_000]
    wide = msgpack.encode([values, {str(n): [n] for n in range(1000)}, "end"])
    assert _is_shallow(wide)
    assert not _is_shallow(wide.removesuffix(b"\xa3end") + b"\x81\x01" * 1000 + b"\x01")


@pytest.mark.parametrize(
    ("sql", "code"),
    [
        ("PRAGMA user_version = 2", "library_newer"),
        ("CREATE TRIGGER search_x AFTER INSERT ON flags BEGIN DELETE FROM models; END", "library_altered"),
        ("CREATE VIEW search_rows AS SELECT 1", "library_altered"),
        ("CREATE INDEX extra ON models (hex(model))", "library_altered"),
        ("DROP TABLE marks", "library_altered"),
    ],
)
def test_a_file_that_is_not_exactly_ours_is_refused_and_left_alone(path, sql, code):
    change(path, sql)
    before = path.read_bytes()
    assert [problem.code for problem in library_of(path).problems] == [code]
    with pytest.raises(LibraryError) as raised:
        Archive(library=path)
    assert (raised.value.code, path.read_bytes()) == (code, before)


def test_any_damage_gets_a_message_or_a_result(path, tmp_path):
    with Archive(library=path) as archive:
        archive.search("kite")
    whole, chance = path.read_bytes(), random.Random(1)
    filled = [at for at, byte in enumerate(whole) if byte]
    for number in range(60):
        data = bytearray(whole if number % 10 else whole[: chance.randrange(100, len(whole))])
        for at in chance.sample(filled[: 900 * number or None], 4) if number % 10 else ():
            data[at] = chance.randrange(256)
        path.write_bytes(data)
        for source in ({"library": path}, {}):
            try:
                with Archive(*[] if source else [path], **source) as archive:
                    archive.search("kite")
                    assert archive.export("md", tmp_path / "out").outcomes
            except (LibraryError, NothingToReadError) as error:
                assert "librar" in str(error) or not source  # noqa: PT017


def test_files_that_were_not_kept_are_said_to_be_so_until_their_export_is_opened(path):
    change(path, "DELETE FROM uses")
    library = library_of(path)
    codes = {notice.code for one in export_all(library, "md")[1].outcomes for notice in one.notices}
    assert codes == {"not_kept", "missing_file"}
    add(library, "july.zip", example_zip())
    assert png() in export_all(library, "md")[0].values()
