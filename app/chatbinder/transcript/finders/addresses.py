"""Email and IP addresses."""

import ipaddress
import re
from collections.abc import Iterator

from chatbinder.patterns import regex
from chatbinder.transcript.finders.finding import AFTER, BEFORE, Finding, preceded_by

_LETTER = r"A-Za-z0-9\u00c0-\u052f"
_EMAIL = regex(
    rf"""[{_LETTER}] (?<![{_LETTER}].) [{_LETTER}._+'-]{{0,128}}+ \*{{0,2}} @
    (?:[{_LETTER}-]{{1,63}}+\.){{1,8}} (?P<ending> xn--[a-z0-9]{{2,24}} | [A-Za-z\u0400-\u052f]{{2,24}} )""",
    re.VERBOSE,
)
_USUAL_ENDING = regex(r"(?!js|to)[a-z]{2}|com|org|net|edu|gov|info|biz|dev|app|example|test|xn--.+", re.I)
# Asked only where the ending is unusual.
_CODE_WITH_AT = regex(
    r"""[^@]+ @ (?: (?:self|np|jnp|torch|tf)\.                 # a product of matrices
                  | [a-z][0-9]?\.
                  | [a-z0-9.]+ (?:[(_] | \[[-0-9:])
                  | [a-z0-9.]+ \.(?:weights?|data|values|shape|real|grad)\b
                  | v?[0-9]+\.[0-9] | [1-4]x\.                 # a package's version, a picture's scale
                  | [a-z0-9-]+ \.(?:service|socket|timer)\b )  # a systemd unit
    | [a-z][0-9]? @ [a-z]{1,2}[0-9]?\.""",
    re.VERBOSE | re.IGNORECASE,
)
_URL_USER = regex(r"://[\w-]*:\Z")

_IPV4 = regex(r"[0-9](?<![0-9]{2})(?<![0-9]\.[0-9])[0-9]{0,2}(?:\.[0-9]{1,3}){3}(?![0-9])(?!\.[0-9])")
_IPV6 = regex(BEFORE + r"[23Ff][0-9A-Fa-f]{3}(?::[0-9A-Fa-f]{0,4}){2,7}" + AFTER)
# These are the same on every machine.
_NOBODYS_ADDRESS = regex(r"127\.0\.0\.1$|0\.0\.0\.0|255\.")
_CALLED_A_VERSION = regex(
    r"""(?: \bv | (?:version|\bver|section|clause|chapter|paragraph|figure|firmware
                  |\bbuild|\brelease|\boid) [ :="'(>.]{1,4}
          | §[ ]? | (?:chrome|edg|opr)/ )\Z""",
    re.VERBOSE | re.IGNORECASE,
)
_PIN = regex(r"(?:[=<>~!]=|~>|\^) ?\Z|[a-z]:[a-z][\w-]+:\Z")
_RELEASE_TAIL = regex(
    r"[.-]?(?:cp[0-9]|py[23]|alpha|beta|rc|dev|post|final|release|jar|tar|whl)|-[a-z]{4}", re.I
)
_PACKAGE_TALK = regex(
    r"version|install|up(?:grad|dat)|downgrad|bump|driver|release|[a-z][-:@]\Z|^ *[\w-]+ \(\Z", re.I | re.M
)
_NETWORK_TALK = regex(
    r"(?<![a-z])(?:ip|src|dst|ssh|ping|dns)(?![a-z])|addr|host|server|gateway|remote|://", re.I
)


def emails(text: str) -> Iterator[Finding]:
    for match in _EMAIL.finditer(text):
        is_code = not _USUAL_ENDING.fullmatch(match["ending"]) and _CODE_WITH_AT.match(
            text, match.start(), match.end() + 2
        )
        if not (is_code or match[0].startswith("git@") or preceded_by(_URL_USER, text, match.start())):
            yield Finding(*match.span(), "EMAIL", match[0].replace("*", "").casefold())


def ip_addresses(text: str) -> Iterator[Finding]:
    for match in _IPV4.finditer(text):
        parts = [int(part) for part in match[0].split(".")]
        if max(parts) < 256 and not (_NOBODYS_ADDRESS.match(match[0]) or _is_version(match, parts)):
            yield Finding(*match.span(), "IP", str(parts))
    for match in _IPV6.finditer(text):
        value = match[0] if match[0].endswith("::") else match[0].rstrip(":")
        try:
            yield Finding(match.start(), match.start() + len(value), "IP", str(ipaddress.ip_address(value)))
        except ValueError:
            continue


def _is_version(match: re.Match[str], parts: list[int]) -> bool:
    text, start = match.string, match.start()
    if preceded_by(_CALLED_A_VERSION, text, start):
        return True
    if parts[0] in (10, 172, 192) or preceded_by(_NETWORK_TALK, text, start, 24):
        return False
    if preceded_by(_PIN, text, start) or _RELEASE_TAIL.match(text, match.end()):
        return True
    # Hardly one address in a thousand begins with three numbers so small.
    return max(parts[:3]) < 32 and (0 in parts or bool(preceded_by(_PACKAGE_TALK, text, start)))
