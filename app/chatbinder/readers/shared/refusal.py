"""How a reader says that its input gives no conversation."""


class NoChatError(Exception):
    """`code` has a cause and a remedy in locales/*/problems.json."""

    def __init__(self, code: str, detail: object = "") -> None:
        super().__init__(code, detail)
        self.code, self.detail = code, str(detail)


class InternalLogError(Exception):
    """The file is the log of a session that a tool held with itself."""
