"""LibreChat's nested export, which holds each reply inside the message before it.

A long chat is then deeper than any decoder can follow. Every message also names its parent, so the nesting
can be undone in the bytes with nothing lost.
"""

import re

# What ends the bytes before the bracket that opens a list of replies.
REPLIES_KEY = re.compile(rb'(?<!\\)"children"\s*+:\s*+\Z')

_TOKEN = re.compile(rb'("children"\s*+:\s*+\[)|(\[)|(\])|"[^"\\]*+(?>\\.[^"\\]*+)*+"', re.S)
_OPENS_REPLIES, _OPENS, _CLOSES = 1, 2, 3


def names_parents(raw: bytes) -> bool:
    return b'"parentMessageId"' in raw


def flatten_replies(raw: bytes) -> bytes:
    """`raw`, whose brackets match, with each list of replies emptied into the outermost one around it."""
    whole: list[bytes] = []
    # The pieces of the document and of each list that is open in it.
    unfinished = [whole]
    lists: list[list[bytes]] = []
    holds_replies: list[bool] = []
    at = 0
    for token in _TOKEN.finditer(raw):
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
