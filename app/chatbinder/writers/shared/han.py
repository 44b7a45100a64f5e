"""Which region's shapes Han characters take. Unicode gives one code to forms that readers tell apart."""

import re
from functools import cache

from chatbinder.locales.labels import catalogue
from chatbinder.patterns import regex

CJK = regex("[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7ff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003134f]+")

# A region is named for its font: Noto Sans JP, and so on. The Chinese signs are frequent characters that
# neither the other script nor Japanese writes.
_SIGNS = {
    "JP": re.compile("[\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d]"),
    "KR": re.compile("[\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3]"),
    "SC": re.compile("[这们个为说时对发经过么还现开关问题动样实进种见长电话请让给应该简汉语书车东门间认识]"),
    "TC": re.compile("[這們來說對發經麼關樣實會學國體與從點裡嗎讓應當沒數將傳區號氣寫讀灣臺處變檔]"),
}
REGIONS = ("SC", "TC", "JP", "KR")


def region_of(text: str) -> str | None:
    """None if nothing in the text tells."""
    if text.isascii() or not CJK.search(text):
        return None
    counts = {region: len(signs.findall(text)) for region, signs in _SIGNS.items()}
    region = max(counts, key=counts.__getitem__)
    return region if counts[region] else None


@cache
def region_for(language: str) -> str | None:
    """The region of a language's labels, many of which are too short to tell."""
    return region_of("".join(catalogue(language, "labels").values()))


def prevailing_region(text: str, language: str) -> str:
    """For the parts of a document that do not tell their own."""
    return region_of(text) or region_for(language) or "SC"
