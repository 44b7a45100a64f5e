import hashlib
import json
import unicodedata

import pytest

from chatbinder.bundle.checksums import SUMS, source_files, verify
from chatbinder.cli import main
from chatbinder.files import File
from chatbinder.library import Library
from chatbinder.library.copying import copy
from chatbinder.transcript.turns import SourceFile
from tests.support.chatgpt import chat, example_zip
from tests.support.exporting import exported, library_of

NO_HASH = "0" * 64


@pytest.fixture
def record(tmp_path):
    (tmp_path / "export.zip").write_bytes(example_zip())
    out = tmp_path / "out"
    assert main([str(tmp_path / "export.zip"), "--preset", "record", "--to", "md", "--out", str(out)]) == 0
    return out


def test_a_record_is_unchanged_until_a_byte_of_it_changes(record, capsys):
    assert main(["--verify", str(record)]) == 0
    assert "Files checked: 5" in capsys.readouterr().err
    picture = next(record.glob("assets/*"))
    picture.write_bytes(picture.read_bytes()[:-1] + b"!")
    document = next(record.glob("*.md"))
    document.unlink()
    assert main(["--verify", str(record)]) == 1
    assert sorted(verify(record).findings) == [
        ("changed", f"assets/{picture.name}"),
        ("missing", document.name),
    ]


def test_a_file_beside_it_is_named_and_changes_nothing(record):
    (record / "letter.txt").write_text("Dear Bo")
    verdict = verify(record / SUMS)
    assert (verdict.unchanged, verdict.findings) == (True, [("unlisted", "letter.txt")])


def test_a_list_and_names_as_other_systems_save_them(tmp_path):
    (tmp_path / "in.json").write_text(json.dumps([chat("Hi", "Ho", title="Café")]))
    out = tmp_path / "out"
    main([str(tmp_path / "in.json"), "--record", "--to", "txt", "--out", str(out)])
    (document,) = out.glob("*Café*")
    document.rename(out / unicodedata.normalize("NFD", document.name))
    digest, name = (out / SUMS).read_text("utf-8").strip().split("  ")
    (out / SUMS).write_bytes(f"{digest.upper()} *{name}\r\n\r\n".encode("utf-16"))
    assert verify(out).unchanged


@pytest.mark.parametrize("line", ["nonsense", f"{NO_HASH}  ../export.zip", f"{NO_HASH}  /export.zip"])
def test_a_line_that_names_no_file_of_the_folder_fails(record, line):
    with (record / SUMS).open("a") as sums:
        sums.write(line)
    assert verify(record).findings == [("bad_line", "6")]


def test_nothing_to_check_is_no_success(tmp_path):
    assert main(["--verify", str(tmp_path / "absent")]) == 1
    (tmp_path / SUMS).touch()
    assert main(["--verify", str(tmp_path)]) == 1


def test_a_large_file_is_hashed_once_in_steps_and_one_that_is_gone_is_named():
    data = bytes(20 << 20)
    library = library_of([chat("Hi", id="a"), chat("Ho", id="b")])
    library.given = [File.of("big.zip", data), File.of("other", b"")]
    library.entries["chatgpt:a"].sources = ("big.zip/in/c.json", "big.zip/d.json")
    library.entries["chatgpt:b"].sources = ("big.zip/c.json", "old.zip/c.json")
    taken = []

    def run():
        taken.append((yield from source_files(library, list(library.entries), str.upper)))

    assert len(list(run())) == 3
    big = SourceFile("BIG.ZIP", len(data), hashlib.sha256(data).hexdigest())
    assert taken == [{"chatgpt:a": [big], "chatgpt:b": [big, SourceFile("OLD.ZIP/C.JSON")]}]


def test_a_library_remembers_which_file_of_one_name_each_conversation_came_from(tmp_path):
    source, library = tmp_path / "conversations.json", ["--library", str(tmp_path / "library")]
    gone, same = chat("Hi", id="gone"), chat("Ho", id="same")
    digests = []
    for month in [gone, same, chat("Hey", id="grown")], [same, chat("Hey", "Yes?", id="grown")]:
        source.write_text(json.dumps(month))
        digests.append(hashlib.sha256(source.read_bytes()).hexdigest())
        assert main([str(source), *library]) == 0
    source.unlink()
    for id_, expected in ("gone", digests[:1]), ("same", digests[:1]), ("grown", digests):
        out = tmp_path / id_
        assert main([*library, "--id", id_, "--preset", "record", "--to", "md", "--out", str(out)]) == 0
        text = next(out.glob("*.md")).read_text("utf-8")
        assert ([one for one in digests if one in text], "no SHA-256" in text) == (expected, False)


def test_a_library_that_is_kept_later_takes_the_checksums_along():
    data, kept = example_zip(), Library(kept=True)
    list(copy(library_of(data), kept))
    files, _ = exported(kept, ["chatgpt:c1"], "md", preset="record")
    assert hashlib.sha256(data).hexdigest().encode() in b"".join(files.values())
