"""Web addresses, less what would grant access or track a visitor."""

import re

from chatbinder.patterns import regex

_WEB_ADDRESS = regex(r"https?://[^\s\"'<>)\\]+", re.IGNORECASE)
_SIGNATURE = regex(r"[?&;](?:sig|signature|x-(?:amz|goog|oss)-\w+|key|token|expires)=", re.IGNORECASE)
_TRACKER = regex(r"([?&])utm_source=(?:chatgpt\.com|openai)(?![\w%-]|\.\w)(&?)")


def is_public(address: str) -> bool:
    """Whether this is a web address that grants no access by itself."""
    return bool(_WEB_ADDRESS.match(address)) and not _SIGNATURE.search(address)


def without_signed(text: str) -> str:
    """`text` with an ellipsis for each signed address."""
    return _WEB_ADDRESS.sub(lambda found: found[0] if is_public(found[0]) else "…", text)


def without_tracker(text: str) -> str:
    """Addresses without the parameter that tells a site which assistant sent the visitor."""
    return _TRACKER.sub(lambda found: found[1] if found[2] else "", text) if "utm_source=" in text else text
