"""Exports that hold each reply inside the message before it.

A long chat is then deeper than any decoder can follow. Where every message also names its parent, the
nesting can be undone in the bytes with nothing lost.
"""

import re

_OPENS_REPLIES, _OPENS, _CLOSES = 1, 2, 3


class Replies:
    """The key of a message's list of replies, and the key under which it names its parent."""

    def __init__(self, key: bytes, parent_key: bytes) -> None:
        self._key, self._parent_key = key, parent_key
        # What ends the bytes before the bracket that opens a list of replies.
        self.opening = re.compile(rb'(?<!\\)"%s"\s*+:\s*+\Z' % key)

    def names_parents(self, raw: bytes) -> bool:
        return b'"%s"' % self._parent_key in raw

    def flattened(self, raw: bytes) -> bytes:
        """`raw`, whose brackets match, with each list of replies emptied into the outermost one around it."""
        whole: list[bytes] = []
        # The pieces of the document and of each list that is open in it.
        unfinished = [whole]
        lists: list[list[bytes]] = []
        holds_replies: list[bool] = []
        at = 0
        tokens = rb'("%s"\s*+:\s*+\[)|(\[)|(\])|"[^"\\]*+(?>\\.[^"\\]*+)*+"' % self._key
        for token in re.finditer(tokens, raw, re.S):
            if token.lastindex == _OPENS:
                holds_replies.append(False)
            elif token.lastindex == _OPENS_REPLIES:
                holds_replies.append(True)
                unfinished[-1].append(raw[at : token.end()])
                at = token.end()
                lists.append([])
                unfinished.append(lists[-1])
            elif token.lastindex == _CLOSES and holds_replies.pop():
                unfinished.pop().append(raw[at : token.start()])
                at = token.start()
                if len(unfinished) == 1:
                    contents = (b"".join(pieces).strip() for pieces in lists)
                    whole.append(b",".join(filter(None, contents)))
                    lists.clear()
        return b"".join([*whole, raw[at:]])
