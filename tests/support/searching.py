"""A stand-in library to search."""

import sqlite3
from contextlib import contextmanager
from hashlib import sha256

from chatbinder.library import Summary
from chatbinder.library.search import Searcher
from chatbinder.model import Conversation, Message, Text, encode_model


class Chats:
    """All that a Searcher asks of a library."""

    def __init__(self, path=":memory:", **chats):
        self.db = sqlite3.connect(path, isolation_level=None)
        self.db.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = OFF")
        self.summaries, self.conversations, self.revision = {}, {}, 0
        for key, answer in chats.items():
            self.put(key, answer)

    def put(self, key, answer, prompt="Hello", title="Chat", tags=(), parts=(), sources=()):
        messages = {
            "q": Message("q", "user", [Text(prompt)]),
            "a": Message("a", "assistant", [*parts, Text(answer)], "q", sources=list(sources)),
        }
        self.conversations[key] = Conversation("claude", key, title, messages, "a")
        self.summaries[key] = Summary(
            key, "claude", key, title, 1, 2, 0, (), "", False, False, False, tags=tags
        )
        self.revision += 1

    def remove(self, key):
        del self.summaries[key], self.conversations[key]
        self.revision += 1

    def load(self, key):
        return self.conversations[key]

    def stored(self, key):
        return encode_model(self.conversations[key])

    def digest(self, key):
        return sha256(ascii(self.conversations[key]).encode()).digest()

    @contextmanager
    def transaction(self):
        self.db.execute("BEGIN")
        with self.db:
            yield


def indexed(chats):
    searcher = Searcher(chats)
    list(searcher.index())
    return searcher


def found(searcher, text):
    """Keys in order, with "~" before a near match."""
    return " ".join("~" * hit.near + hit.summary.key for hit in searcher.search(text))
