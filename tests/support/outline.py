"""The document tree in a short notation, and cases kept in text files."""

import re

import pytest

from chatbinder.markup import tree


def outline(nodes):
    return "".join(map(_node, nodes))


def _node(node):
    rtl = "-rtl" if getattr(node, "rtl", False) else ""
    match node:
        case tree.Run():
            return node.text
        case tree.Break():
            return "↵"
        case tree.Rule():
            return "rule‹›"
        case tree.Code() | tree.CodeBlock():
            name = "code" if isinstance(node, tree.Code) else f"pre:{node.language}".rstrip(":")
            return f"{name}‹{node.text}›".replace("\n", "↵")
        case tree.Math() | tree.MathBlock():
            return f"{'math' if isinstance(node, tree.Math) else 'display'}‹{node.tex}›".replace("\n", "↵")
        case tree.List():
            name = "ul" if node.start is None else f"ol{node.start}"
            return f"{name}{'' if node.tight else '-loose'}{rtl}‹{outline(node.items)}›"
        case tree.Table():
            aligns = "".join((align or "-")[0] for align in node.aligns)
            rows = " // ".join(" ¦ ".join(map(outline, row)) for row in (node.header, *node.rows))
            return f"table:{aligns}{rtl}‹{rows}›"
    return f"{_name(node)}{rtl}‹{outline(node.children)}›"


def _name(node):
    match node:
        case tree.Styled():
            return node.style
        case tree.Link():
            return f"link:{node.url}"
        case tree.Heading():
            return f"h{node.level}"
        case tree.Item():
            return {None: "li", False: "todo", True: "done"}[node.checked]
    return {tree.Paragraph: "p", tree.Quote: "quote", tree.Footnote: "note"}[type(node)]


def titled_cases(path):
    """Each case is a line "=== title", the input, a line "==>" and the expected output."""
    cases = re.findall(r"^=== (.*?)\n(.*?)\n==>\n(.*?)\n*(?=^=== |\Z)", path.read_text("utf-8"), re.M | re.S)
    assert cases
    return [pytest.param(text, expected, id=title) for title, text, expected in cases]
