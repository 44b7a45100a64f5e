"""Every reader, in the order in which they are asked whether a value is theirs."""

from chatbinder.readers.reader import Reader

READERS: tuple[Reader, ...] = (
)
