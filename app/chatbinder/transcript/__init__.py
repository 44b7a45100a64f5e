"""One branch of a conversation, in turns, with options and redaction applied."""
