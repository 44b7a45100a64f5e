"""Typst math from the formula tree.

Every symbol is written as an escape and every word as a string, so nothing in a formula is ever read as
Typst's syntax: a slash makes no fraction, and letters form no name.
"""

from collections.abc import Callable, Iterable, Iterator
from xml.etree.ElementTree import Element

from chatbinder.markup.math import ACCENTS, bad_formula, read_or_warn
from chatbinder.markup.math.elements import SIDES
from chatbinder.model import Notice
from chatbinder.writers.typeset.strings import array, escape, literal

# Constructs within constructs, a matrix counting as three. About twice as many overflow the stack of a
# browser's worker, which kills the interpreter.
_DEEPEST = 20
_NOTHING = "#[]"
_VARIANTS = {
    "normal": "upright({})",
    "italic": "italic({})",
    "bold": "bold(upright({}))",
    "bold-italic": "bold(italic({}))",
    "double-struck": "bb({})",
    "script": "cal({})",
    "bold-script": "bold(cal({}))",
    "fraktur": "frak({})",
    "bold-fraktur": "bold(frak({}))",
    "sans-serif": "sans(upright({}))",
    "bold-sans-serif": "bold(sans(upright({})))",
    "monospace": "mono({})",
}
_BRACES = {
    "⏞": "overbrace",
    "⏟": "underbrace",
    "⏜": "overparen",
    "⏝": "underparen",
    "⎴": "overbracket",
    "⎵": "underbracket",
}
_ENCLOSURES = {
    "box": "boxed({})",
    "updiagonalstrike": "cancel({})",
    "downdiagonalstrike": "cancel(inverted:#true,{})",
    "horizontalstrike": "cancel(angle:#90deg,{})",
}
_ATTACHMENTS = {"_": "b", "^": "t"}
_BARS = "|‖"
_BREAKS_AFTER = frozenset(",=≠≈≡<>≤≥+−±×⋅∪∩∧∨∈⊂⊆→⇒⇔⟹⟺")
_MAY_BREAK = 'class("binary",#[])'


def settable(tex: str, display: bool, notices: list[Notice]) -> Element | None:
    """The formula's tree, or None if it is unreadable or too deep to set."""
    tree = read_or_warn(tex, display, notices)
    if tree is None or len(tex) < 2 * _DEEPEST:
        return tree
    pending = [(tree, 0)]
    while pending:
        element, depth = pending.pop()
        if depth > _DEEPEST:
            notices.append(bad_formula(tex))
            return None
        for child in filter(len, element):
            pending.append((child, depth + (child.tag != "mrow" or "class" in child.attrib)))
    return tree


def typst_math(root: Element) -> str:
    """What goes between the dollar signs."""
    # As lines of the equation itself, rather than of a matrix, they can go on to the next page.
    return (root.get("display") == "block" and own_lines(root)) or _row(root)


def breadth(element: Element) -> float:
    """A generous guess at the width, in ems."""
    if not len(element):
        return len(element.text or " ") * (1.4 if element.tag == "mo" else 1.0)
    widths = map(breadth, element)
    return 0.5 + (max(widths) if element.tag in ("mfrac", "mtable") else sum(widths))


def breakable_math(root: Element) -> str:
    """For a formula that is wider than a line. Typst breaks it after operators, and here after commas too."""
    return "".join(
        _node(term) + (_MAY_BREAK if term.tag == "mo" and term.text == "," else "") for term in _terms(root)
    )


def unbreakable_breadth(root: Element) -> float:
    """The breadth of the widest stretch of `breakable_math` that must stay on one line."""
    widest = stretch = 0.0
    for term in _terms(root):
        stretch += breadth(term)
        widest = max(widest, stretch)
        if term.tag == "mo" and term.text in _BREAKS_AFTER:
            stretch = 0
    return widest


def _terms(row: Element) -> Iterator[Element]:
    for child in row:
        # Brackets that grow, and bars, are set as a pair.
        paired = child.get("class") == "fenced" and (
            child[0].get("stretchy") == "true" or (child[0].text or "") in _BARS
        )
        if child.tag == "mrow" and not paired:
            yield from _terms(child)
        else:
            yield child


def _node(element: Element) -> str:
    return _WRITERS.get(element.tag, _row)(element)


def _row(elements: Iterable[Element]) -> str:
    return "".join(map(_node, elements)) or _NOTHING


def _symbols(text: str) -> str:
    return "".join(map(escape, text))


def _ems(length: str) -> str:
    return f"({float(length.removesuffix('em')):.3f}em)"


def _token(element: Element) -> str:
    text = element.text or ""
    if element.get("class") == "function":
        return f"op({literal(text)})"
    source = _symbols(text) if len(text) == 1 and element.tag != "mtext" else literal(text)
    return _VARIANTS.get(element.get("mathvariant", ""), "{}").format(source)


def _operator(element: Element) -> str:
    text = element.text or ""
    if text.isalpha() and len(text) > 1:
        return f'class("binary",{literal(text)})'
    if text and not text.strip("′″‴⁗"):
        return _symbols(text)
    if size := element.get("minsize"):
        return f"lr(size:#{_ems(size)},{_symbols(text)})"
    if text in ("/", *_BARS):
        # Typst would set these as a binary operator and as fences, with room on both sides.
        return f'class("normal",{_symbols(text)})'
    return _symbols(text)


def _group(element: Element) -> str:
    if element.get("class") != "fenced":
        return _row(element)
    left, inner, right = element
    opening, closing = _bracket(left, "opening"), _bracket(right, "closing")
    if "true" not in (left.get("stretchy"), right.get("stretchy")):
        return opening + _row(inner) + closing
    body = "".join(f"mid({_symbols(node.text or '')})" if _is_middle(node) else _node(node) for node in inner)
    size = f"size:#{_ems(left.get('minsize', ''))}," if left.get("minsize") else ""
    return f"lr({size}{opening + body + closing or _NOTHING})"


def _bracket(element: Element, side: str) -> str:
    text = element.text or ""
    return f'class("{side}",{_symbols(text)})' if text and text in _BARS else _symbols(text)


def _is_middle(element: Element) -> bool:
    return element.tag == "mo" and element.get("stretchy") == "true" and bool(element.text)


def _fraction(element: Element) -> str:
    above, below = map(_node, element)
    if element.get("linethickness") == "0":
        return f"vec(delim:#none,{above},{below})"
    return f"frac({above},{below})"


def _scripts(element: Element) -> str:
    base, *scripts = element
    if element.get("class"):
        return _marked(element)
    source = _node(base)
    if base.tag == "mo" and base.get("stretchy") == "true" and element.tag[:2] != "ms":
        source = f"stretch({source})"
    if element.tag == "msup" and (primes := _primes(scripts[0])):
        return f"attach({source},tr:primes(#{primes}))"
    placed = "scripts" if element.tag[:2] == "ms" else "limits"
    sides = zip(map(_ATTACHMENTS.get, SIDES[element.tag]), scripts, strict=True)
    return f"attach({placed}({source}),{','.join(f'{side}:{_script(script)}' for side, script in sides)})"


def _script(element: Element) -> str:
    # As a matrix, the lines of a \substack would be set smaller still.
    return own_lines(element) or _node(element)


def own_lines(element: Element) -> str:
    """If the element is nothing but some lines, those lines."""
    while len(element) == 1 and element.tag in ("math", "mrow"):
        element = element[0]
    is_lines = element.tag == "mtable" and element.get("class") in ("aligned", "lines")
    return " \\ ".join(map(_aligned_line, element)) if is_lines else ""


def _primes(element: Element) -> int:
    text = "".join(element.itertext())
    return 0 if text.strip("′″‴⁗") else sum("′″‴⁗".index(mark) + 1 for mark in text)


def _marked(element: Element) -> str:
    base, mark, over = _node(element[0]), element[1].text or "", element.tag == "mover"
    if element.get("class") == "accent":
        return f'accent({base},#"{escape(ACCENTS[mark])}")'
    if element.get("class") == "bar":
        return f"{'overline' if over else 'underline'}({base})"
    if mark in _BRACES:
        return f"{_BRACES[mark]}({base})"
    return f"attach(limits({base}),{'t' if over else 'b'}:{_symbols(mark)})"


def _aligned_line(row: Element, form: str = "{}") -> str:
    """Columns come in pairs, with room between one pair and the next."""
    cells = (
        ("" if n % 2 or not n else "gap(#1.5em)") + form.format(_row(cell)) for n, cell in enumerate(row)
    )
    return "&".join(cells)


def _table(element: Element) -> str:
    kind = element.get("class")
    if kind == "aligned":
        rows = (_aligned_line(row, "display({})") for row in element)
        return f"mat(delim:#none,row-gap:#.5em,{';'.join(rows)})"
    # In a matrix, an alignment point before a cell puts it on the left, and one after it on the right.
    forms = [
        {"left": "&{}", "right": "{}&"}.get(side, "{}") for side in element.get("columnalign", "").split()
    ]
    rows = (
        ",".join(form.format(_row(cell)) for form, cell in zip(forms, row, strict=True)) for row in element
    )
    columns, across = (_ruled(element.get(name, "")) for name in ("columnlines", "rowlines"))
    gap = "1em" if kind == "cases" else ".8em"
    lines = f"augment:#(vline:{columns},hline:{across})"
    return f"mat(delim:#none,column-gap:#{gap},row-gap:#.45em,{lines},{';'.join(rows)})"


def _ruled(gaps: str) -> str:
    return array(str(number) for number, line in enumerate(gaps.split(), 1) if line == "solid")


def _style(element: Element) -> str:
    source = _row(element)
    if colour := element.get("mathcolor"):
        source = f"tinted({source},#{literal(colour)})"
    if display := element.get("displaystyle"):
        source = f"{'display' if display == 'true' else 'inline'}({source})"
    return source


def _enclosure(element: Element) -> str:
    return _ENCLOSURES.get(element.get("notation", ""), "cancel(cross:#true,{})").format(_row(element))


_WRITERS: dict[str, Callable[[Element], str]] = {
    "mi": _token,
    "mn": _token,
    "mtext": _token,
    "mo": _operator,
    "mrow": _group,
    "mfrac": _fraction,
    "mtable": _table,
    "mstyle": _style,
    "menclose": _enclosure,
    "msqrt": lambda element: f"sqrt({_row(element)})",
    "mroot": lambda element: f"root({_node(element[1])},{_node(element[0])})",
    "mphantom": lambda element: f"phantom({_row(element)})",
    "mspace": lambda element: f"gap(#{_ems(element.get('width', '0'))})",
    **dict.fromkeys(SIDES, _scripts),
}
