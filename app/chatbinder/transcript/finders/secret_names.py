"""What secrets are called, and what stands in their place in code and manuals."""

import re

from chatbinder.patterns import regex
from chatbinder.transcript.finders.finding import preceded_by
from chatbinder.transcript.finders.lookalikes import looks_random

# Words also begin and end at the humps of camelCase. These pieces are for patterns with FLAGS.
FLAGS = re.VERBOSE | re.IGNORECASE
WORD_START = r"(?:(?<![a-z])|(?-i:(?=[A-Z])))"
WORD_END = r"(?!(?-i:[a-z]))"
# Whatever these are given is a secret. Accents are gone by now.
SURE = rf"""pass(?:word|wort|wd|phrase|code) | (?<=[_-])(?:pass|pwd?) | (?<=;)pwd | (?<![a-z])psk | secret
    | (?:require|store|key)pass
    | (?:api|access|secret|private|master|encryption|signing|licen[cs]e) [ _-]? key
    | (?:api|access|auth|refresh|bot) [ _-]? token
    | kennwort | contrasena | senha | mot[ ]de[ ]passe | wachtwoord | haslo
    | {WORD_START} (?:sifre|parola) (?:si|m)? | пароль | 密码 | パスワード | 비밀번호"""
# These also mean other things, so the value must look the part.
LIKELY = rf"""{WORD_START} (?: key | pass | pwd? | pin | cv[vc] | auth | creds | salt | pat | sig )
    | apikey | appid | token | credential | authorization | bearer | cookie | sess(?:ion)?id
    | jwt | hmac | cipher | fernet | client(?=\(["'])
    | \bcl(?:av)?e | schlussel | anahtar(?:im?)? | ключ | токен | 密钥"""
# The looks at one letter and at two spare the engine most of the alternatives at most places.
ANY = rf"""(?=[a-cefhj-mpr-twпкт密パ비])
    (?=a[cnpu]|b[eo]|c[ilorv]|en|fe|h[am]|jw|ke|li|m[ao]|p[airsw]|re|s[aceit]|to|wa|[^a-z])
    (?: (?P<sure>{SURE}) | {LIKELY} )"""
NAME = regex(rf"(?P<name> {ANY} ) s? {WORD_END}", FLAGS)

_HARMLESS = regex(
    rf"""(?: {WORD_START} (?: public(?:key)? | pub | primary | foreign | cache | sort | partition | object
                            | idempotency | row | routing | page | host | recv | first | second )
             [ _-]? (?:key|token) | (?:first|second)[ _-]?pass
           | <(?!add)\w+[ ]key | kubectl[ ]\w+[ ]secret ) \Z""",
    FLAGS,
)
_STAND_IN = regex(
    r"""[\[(‹].*[\])›] | \$[{(].* | [{<].* | .*\{[a-z_.]+\}.* | %\w*%? | %\(.*       # templates
    | \$(?-i:[A-Z_]+[0-9]?|[a-z_]+|[a-z]+[A-Z][a-z]+) | (?-i:[A-Z]+(?:_[A-Z]+)+)    # variables
    | [\W_x]* | .*(?:\.\.\.|…|\*\*\*|xxxx).*                                        # masks
    | your.* | (?:enter|insert|replace|paste)(?:\b|_|(?-i:[A-Z])).* | .*[_-]here
    | [.~]?/[a-z.][a-z_.-]+/.* | https?://.* | .*\.(?:txt|pem|json|key)             # where it is kept
    | pass(?:word|wd)? | pwd | secret | token | (?:api.?)?key | none | null | nil | true | false | yes
    | undefined | str(?:ing)? | text | bytes | base64 | any | bool(?:ean)? | value | data | input
    | result | required | optional | redacted | hidden | empty | blank | unknown | missing | hashed
    | encrypted | wrong | (?:in)?correct | (?:in)?valid | expired | changed | weak | strong
    | (?:in)?secure | safe | long | short | right | fine | same | different
    | (?:flag|option|argument|parameter)s? | switch""",
    FLAGS,
)
_CALL = regex(
    r"""[&*!@$]? [A-Za-z_]\w* (?: (?:\??\.|::|->) [A-Za-z_]\w* )* !? [(\[]
    (?: .*[()\[\]][!?]? | [a-z_.]*(?:=.*)? )""",
    re.VERBOSE,
)
_PATH_IN_CODE = regex(r"[&*!@$]?[A-Za-z_]+[0-9]?(?:(?:\??\.|::|->|-)[A-Za-z_]+[0-9]?)*[!?]?")
_PATH = regex(r"//|[.~]?/[a-z.]{2,12}/|[a-z_-]{3,20}/[a-z_-]{3,20}/|sha[0-9]+-|.*\.[a-z]{2,5}\Z")
_KEY_CLASS = regex(r"[\w.]*[a-z]{5}Key")
_JOINT = regex(r"[.:>_]")
_SYMBOL_OR_DIGIT = regex(r"[0-9~#$@%^&*+]|[!?].")
_TERM = regex(
    r"[0-9]+[-+]?[a-z-]* | (?:sha|aes|utf|base|argon|rsa|hs|rs|oauth|pbkdf|md) -? [0-9]+ \w{0,2}", FLAGS
)


def is_harmless(name: re.Match[str]) -> bool:
    """Such as a public key, or a cache's."""
    return bool(preceded_by(_HARMLESS, name.string, name.end("name"), 28))


def is_generated(value: str) -> bool:
    return " " not in value and len(value) >= 10 and not _PATH.match(value) and looks_random(value)


def is_stand_in(value: str) -> bool:
    return bool(_STAND_IN.fullmatch(value))


def is_code(value: str) -> bool:
    """A call, an attribute, or a variable that is itself named after a secret."""
    if _CALL.fullmatch(value) or _KEY_CLASS.fullmatch(value):
        return True
    is_name = _PATH_IN_CODE.fullmatch(value) and not looks_random(value)
    return bool(is_name and (_JOINT.search(value) or NAME.search(value)))


def looks_like_a_password(value: str) -> bool:
    """Letters with digits or symbols, which a word has not."""
    is_mixed = _SYMBOL_OR_DIGIT.search(value) and any(map(str.isalpha, value)) and not _TERM.fullmatch(value)
    return " " not in value and value.isascii() and bool(is_mixed or looks_random(value))
