"""Finding personal details and secrets in undisguised text."""

from collections.abc import Iterator

from chatbinder.patterns import regex
from chatbinder.transcript.finders.finding import Finding

# Stretches of a UUID or a hash pass a checksum now and then.
_IDENTIFIER = regex(r"\b[0-9a-fA-F]{8}(?:(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9a-f]{24,})")
_THREE_DIGITS = regex(r"[0-9][0-9 .]{2}")


def built_in_findings(text: str) -> Iterator[Finding]:
    """Where findings cover the same text, the earlier one names its kind."""
    # Compiling their patterns takes a quarter of the command's start, and most runs redact nothing.
    from chatbinder.transcript.finders.accounts import cards, ibans
    from chatbinder.transcript.finders.addresses import emails, ip_addresses
    from chatbinder.transcript.finders.keys import keys
    from chatbinder.transcript.finders.phones import phones
    from chatbinder.transcript.finders.secrets import secrets

    found = [*keys(text), *secrets(text)]
    yield from found
    if "@" in text:
        # In "user:password@host", the password and the host make no address.
        ends = {key.end for key in found}
        yield from (email for email in emails(text) if text.index("@", email.start) not in ends)
    if _THREE_DIGITS.search(text) or "::" in text:
        text = _IDENTIFIER.sub(lambda found: "x" * len(found[0]), text)
        for finder in (ibans, cards, ip_addresses, phones):
            yield from finder(text)
