"""Keeping the index in step with the library, and whole."""

import sqlite3

import pytest

from chatbinder.library.search import Searcher
from tests.support.chatgpt import example_zip
from tests.support.exporting import library_of
from tests.support.searching import Chats, found, indexed


def test_searching_follows_the_library_before_the_index_does():
    chats = Chats(a="tea", b="tea", c="tea")
    searcher = indexed(chats)
    assert found(searcher, "tea") == "a b c"
    chats.put("a", "cocoa")
    chats.remove("b")
    chats.put("d", "tea")
    for _ in range(2):
        assert (sorted(found(searcher, "tea").split()), found(searcher, "cocao")) == (["c", "d"], "~a")
        list(searcher.index())
    chats.load = None
    assert (list(Searcher(chats).index()), found(Searcher(chats), "cocoa")) == ([], "a")


def test_no_word_of_a_removed_conversation_stays_in_the_file(tmp_path):
    path = tmp_path / "library"
    chats = Chats(path)
    searcher = Searcher(chats)
    for number in range(60):
        secret = "zanzibar 鼹" if number == 7 else ""
        chats.put(f"chat{number}", f"{secret} common " + " ".join(f"w{number}x{n}" for n in range(200)))
        list(searcher.index())
    chats.put("chat7", "quagga common")
    list(searcher.index())
    assert b"uagga" in path.read_bytes()
    chats.remove("chat7")
    next(searcher.index())
    searcher = indexed(chats)
    assert not [word for word in ("nzibar", "uagga", "鼹", "chat7") if word.encode() in path.read_bytes()]
    assert len(searcher.search("comon")) == 59
    chats.db.execute("INSERT INTO search_text(search_text) VALUES ('integrity-check')")


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE search_state SET version = 99",
        "DROP TABLE search_words",
        "DROP TABLE search_text_config",
        "DELETE FROM search_text_data",
        "UPDATE search_text_data SET block = x'ffffffffffffffff'",
        "UPDATE search_rows SET words = 7",
        "UPDATE search_rows SET key = NULL WHERE key = 'a'",
        "INSERT INTO search_words VALUES (x'ff')",
        "DROP TABLE search_rows; CREATE VIEW search_rows AS SELECT 1",
        "UPDATE search_rows SET id = id << 40",
        "UPDATE search_rows SET id = -id",
        "INSERT INTO search_text(rowid, me) VALUES (-1, 'grene'), (1 << 40, 'grene')",
        "CREATE TRIGGER t AFTER INSERT ON search_rows BEGIN DELETE FROM search_rows; END",
    ],
)
def test_a_damaged_index_is_passed_over_and_built_anew(tmp_path, damage):
    chats = Chats(tmp_path / "library", a="green tea", b="cocoa", c="milk")
    indexed(chats)
    chats.db.executescript(damage)
    chats = Chats(tmp_path / "library", a="green tea", b="cocoa")
    searcher = Searcher(chats)
    assert found(searcher, "grene") == "~a"
    list(searcher.index())
    chats.load = None
    assert found(Searcher(chats), "grene") == "~a"


def test_a_full_disk_is_reported_and_indexing_goes_on_later():
    chats = Chats(a="tea")
    searcher = indexed(chats)
    chats.db.execute("PRAGMA max_page_count = 1")
    chats.put("b", " ".join(f"tea w{number}" for number in range(9000)))
    with pytest.raises(sqlite3.OperationalError, match="full"):
        list(searcher.index())
    assert found(searcher, "w8999 ") == "b"
    chats.db.execute("PRAGMA max_page_count = 10000")
    list(searcher.index())
    assert found(searcher, "w8999 ") == "b"


def test_a_real_library_is_searched_and_forgets_what_is_removed():
    library = library_of(example_zip())
    first = library.find()[0]
    searcher = indexed(library)
    assert searcher.search(f'title:"{first.title}"')[0].summary == first
    with library.transaction():
        library.remove(first.key)
    list(searcher.index())
    assert not searcher.search(f'title:"{first.title}"')
    assert first.key.encode() not in library.db.serialize()
