"""The little that searching knows of languages. All of it is written as `words` folds it."""

import re

FILLERS = frozenset(
    re.findall(
        r"\w+",
        """an and are as at be but by do for from had has have how if in is it its my not of on or so that the
        this to was we were what with you your
        das dem den der des die ein eine im ist mit und von zu
        al con de del el en es la las los para por que un una au du est et le les une
        bir bu da icin ile ve на не по что في من علي عن الي ان و в и с 的 了 是 の は を に が""",
    )
)
_ENDINGS = re.compile(
    r"""
      [bdglmnprt]?(?:ed|ing|ings|er|ers|est)                          # English, with a doubled letter
    | [eiy]?(?:s|d|es|ed|er|est|ly|al|ally|ment|ments|ness|ful|able|ive|ity|ion|ions|ation|ations|ating)?
    | (?:i[sz]|[sz])(?:e|es|ed|ing|ation) | ying
    | e?(?:n|m|r|t|st|te|ten|nd) | ung(?:en)?                         # German
    | [aeo]s? | [aei](?:r|n|mos|ndo|d[ao]s?|nt|it|ient) | cion(?:es)?  # Spanish
    | ez | ons | ees? | u?x                                           # French
    | [pbkgtd]?(?:l[ae]r)?(?:[iu]?[mn](?:[iu]z)?|s?[iu])?             # Turkish: plural, owner and case
      (?:[yn]?[aeiu]|n?[dt][ae](?:n|ki)?|n?[iu]n|y?l[ae])?
    | m[ae]k | [iu]?yor(?:um|uz|lar)? | [dt][iu][mkr]? | m[iu]s | y?[ae]c[ae]k
    | [^\x00-\u024f]{1,3}                                             # any short ending in another script
    """,
    re.VERBOSE,
)
SHORTEST_STEM = 3
_ARABIC = re.compile("(?:[وبفك]?ال|لل)?([\u0621-\u064a]{3,})")
_ARTICLES = ("", "ال", "وال", "بال", "فال", "كال", "لل", "و")


def same_stem(word: str, other: str) -> bool:
    """Whether two words differ only in their endings."""
    shared = next((at for at, (a, b) in enumerate(zip(word, other + " ", strict=False)) if a != b), len(word))
    cuts = range(shared, max(SHORTEST_STEM, shared - 3) - 1, -1)
    return any(_ENDINGS.fullmatch(word, cut) and _ENDINGS.fullmatch(other, cut) for cut in cuts)


def with_articles(word: str) -> tuple[str, ...]:
    """The word itself, then as Arabic writes it with "the" or "and" joined on."""
    bare = _ARABIC.fullmatch(word)
    return tuple(dict.fromkeys([word, *(article + bare[1] for article in _ARTICLES)])) if bare else (word,)
