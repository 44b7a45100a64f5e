"""List definitions. All bullets of a kind share one, and each numbered list has its own, so it restarts."""

from functools import lru_cache

from chatbinder.writers.docx.formatting import twips
from chatbinder.writers.shared.office.elements import LIST_LEVELS, LIST_STEP, Entry, MarkerKind, Series

# Word's list index ends at 0x07FE ([MS-DOC] sprmPIlfo), and a list's start at 0x7FFF ([MS-DOC] LVLF).
MOST_LISTS = 2046
_HIGHEST_NUMBER = 32767
_SHARED: tuple[MarkerKind, ...] = ("bullet", "open", "done")
_SYMBOL_FONT = '<w:rPr><w:rFonts w:ascii="{0}" w:hAnsi="{0}" w:eastAsia="{0}" w:cs="{0}"/></w:rPr>'


class Numbering:
    """One conversation's numbered lists, which follow the `earlier` ones of its document."""

    def __init__(self, earlier: int) -> None:
        self.first = len(_SHARED) + earlier + 1
        self.ids: dict[Series, int] = {}

    def refer(self, entry: Entry) -> str:
        """A paragraph's numPr, or nothing for an item that Word cannot number."""
        series = entry.series
        if series.kind != "number":
            number = _SHARED.index(series.kind) + 1
        else:
            number = self.ids.get(series, self.first + len(self.ids))
            if number > MOST_LISTS or entry.number > _HIGHEST_NUMBER:
                return ""
            self.ids[series] = number
        return f'<w:numPr><w:ilvl w:val="{series.level}"/><w:numId w:val="{number}"/></w:numPr>'


def definitions(numbered: list[Series], others: tuple[str, str]) -> str:
    """`others` are a template's abstract and concrete ones."""
    lists = [*(Series(kind, 0, 1, LIST_STEP, LIST_STEP) for kind in _SHARED), *numbered]
    # Word merges definitions that have the same nsid, or none, when text is pasted between documents.
    abstract = (
        f'<w:abstractNum w:abstractNumId="{number}"><w:nsid w:val="{0x4C000000 + number:08X}"/>'
        f'<w:multiLevelType w:val="multilevel"/>'
        f"{_levels(series.kind, series.level, series.start, series.indent, series.hang)}</w:abstractNum>"
        for number, series in enumerate(lists, 1)
    )
    concrete = (
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>' for n in range(1, len(lists) + 1)
    )
    return "".join([*abstract, others[0], *concrete, others[1]])


@lru_cache(maxsize=256)
def _levels(kind: MarkerKind, level: int, start: int, indent: float, hang: float) -> str:
    series = Series(kind, level, start, indent, hang)
    return "".join(_level(series, n) for n in range(LIST_LEVELS))


def _level(series: Series, level: int) -> str:
    start = series.start if level == series.level else 1
    indent = series.indent_at(level)
    if series.kind == "number":
        form, text, font = "decimal", f"%{level + 1}.", ""
    else:
        name = "Arial" if series.kind == "bullet" else "Segoe UI Symbol"
        form, text, font = "bullet", series.marker(level), _SYMBOL_FONT.format(name)
    return (
        f'<w:lvl w:ilvl="{level}"><w:start w:val="{start}"/><w:numFmt w:val="{form}"/>'
        f'<w:lvlText w:val="{text}"/><w:lvlJc w:val="left"/>'
        f'<w:pPr><w:ind w:left="{twips(indent)}" w:hanging="{twips(series.hang)}"/></w:pPr>{font}</w:lvl>'
    )
