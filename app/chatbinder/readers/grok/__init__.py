"""Grok: the account export of grok.com, and the chats inside an X archive."""

from chatbinder.readers.grok.account import ACCOUNT
from chatbinder.readers.grok.x_archive import X_ARCHIVE

READERS = (ACCOUNT, X_ARCHIVE)
