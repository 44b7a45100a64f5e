"""The little that searching knows of languages. All of it is written as `words` folds it."""

import re

from chatbinder.patterns import regex

FILLERS = frozenset(
    re.findall(
        r"\w+",
        """a i an and are as at be but by do for from had has have how if in is it its my not of on or so
        that the this to was we were what with you your
        das dem den der des die ein eine im ist mit und von zu
        al con de del el en es la las los para por que un una au du est et le les une
        bir bu da icin ile ve на не по что في من علي عن الي ان و в и с 的 了 是 の は を に が""",
    )
)
# A language's endings, and the shortest stem that may take them. Two forms of a word take both from one row.
_ENDINGS = [
    (re.compile(f"(?:{endings})?"), shortest)
    for endings, shortest in (
        (r"(?<=(.))\1(?:ed|ings?|ers?|est)|s|[eyi]|[ey]?ing|i?(?:e[sdr]|ers|est)|ings|i?ly", 3),  # English
        (r"e?s?|ed|ers?|ing|ly|al(?:ly)?|e?ments?|ness|ful|able|ive|ity|(?:at)?ions?|at(?:e[sd]?|ing)", 4),
        (r"[sz](?:e[sdr]?|ing|ations?)", 5),  # -ise and -ize
        (r"e[nmrst]?|[nst]|st|ten?|e?nd|ern|ung(?:en)?", 4),  # German
        (r"[aeo]?s?|[aei](?:r|n|mos|ndo|d[ao]s?)|a?cion(?:es)?", 4),  # Spanish
        (r"e?e?s?|er|ez|ons|[ae]nt|ai(?:s|t|ent)|u?x", 4),  # French
        # Turkish: a last consonant that softens, then plural, owner and case; and the commonest of verbs.
        (
            r"[pbkgtd]?(?:l[ae]r)?(?:[iu]?[mn](?:[iu]z)?|s?[iu])?(?:y?[aeiu]|n?[dt][ae](?:n|ki)?|n?[iu]n|y?l[ae])?",
            4,
        ),
        (r"l[ae]r\w*|m[ae]k|[iu]?yor(?:um|uz|lar)?|[dt][iu][mkr]?|m[iu]s|y?[ae]c[ae]k", 3),
        (r"[^\x00-\u024f]{1,3}", 3),  # Any short ending in another script
    )
]
SHORTEST_STEM = 3
_ARABIC = regex("(?:[وبفك]?ال|لل)?([\u0621-\u064a]{3,})")
_ARTICLES = ("", "ال", "وال", "بال", "فال", "كال", "لل", "و")


def same_stem(word: str, other: str) -> bool:
    """Whether two words differ only in their endings."""
    shared = next((at for at, (a, b) in enumerate(zip(word, other + " ", strict=False)) if a != b), len(word))
    return other not in FILLERS and any(
        endings.fullmatch(word, cut) and endings.fullmatch(other, cut)
        for endings, shortest in _ENDINGS
        for cut in range(max(shortest, shared - 3), shared + 1)
    )


def with_articles(word: str) -> tuple[str, ...]:
    """The word itself, then as Arabic writes it with "the" or "and" joined on."""
    bare = _ARABIC.fullmatch(word)
    return tuple(dict.fromkeys([word, *(article + bare[1] for article in _ARTICLES)])) if bare else (word,)
