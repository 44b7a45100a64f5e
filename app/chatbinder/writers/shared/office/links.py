"""Link targets that a word processor accepts. Word refuses a whole file over one that is malformed."""

from urllib.parse import quote, urlsplit

from chatbinder.patterns import regex

# Office cuts a longer target short, which leads somewhere else.
_LONGEST = 2079
_HOST = regex(r"(?:[a-z0-9_][a-z0-9_-]{0,62}\.)*[a-z0-9_][a-z0-9_-]{0,62}\.?")
_MAILBOX = regex(r"[\w.+%'-]+@([^@]+)")
_STRAY_PERCENT = regex(r"%(?![0-9A-Fa-f]{2})")


def link_target(url: str) -> str:
    """The address as an RFC 3986 URI, or empty if it cannot be one."""
    if len(url) > _LONGEST:
        return ""
    try:
        parts = urlsplit(url)
        if parts.scheme == "mailto":
            mailbox = _MAILBOX.fullmatch(parts.path)
            target = f"mailto:{_escape(parts.path.partition('@')[0])}@{_host(mailbox[1] if mailbox else '')}"
        else:
            user, at, _ = parts.netloc.rpartition("@")
            name = parts.hostname or ""
            host = f"[{name}]" if ":" in name and "%" not in name else _host(name)
            port = "" if parts.port is None else f":{parts.port}"
            login = _escape(user).replace("@", "%40")
            target = f"{parts.scheme}://{login}{at}{host}{port}{_escape(parts.path)}"
    except ValueError:
        return ""
    target += f"?{_escape(parts.query)}" if parts.query else ""
    target += f"#{_escape(parts.fragment)}" if parts.fragment else ""
    return target if len(target) <= _LONGEST else ""


def _host(name: str) -> str:
    host = name.lower() if name.isascii() else name.encode("idna").decode()
    if not _HOST.fullmatch(host):
        raise ValueError(name)
    return host


def _escape(part: str) -> str:
    return quote(_STRAY_PERCENT.sub("%25", part), safe="%/?:@!$&'()*+,;=")
