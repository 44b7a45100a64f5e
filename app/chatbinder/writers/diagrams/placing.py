"""Which code blocks are diagrams, and putting their drawings in their place."""

from collections.abc import Iterator, Mapping

from chatbinder.markup.tree import Block, CodeBlock, List, Panel, Quote


def is_mermaid(code: CodeBlock) -> bool:
    return code.language.lower() in ("mermaid", "mmd")


def diagrams_in(blocks: list[Block], artifact: bool = False) -> Iterator[tuple[list[Block], int, CodeBlock]]:
    """Each with the list that holds it and its index. SVG in an answer is code to be read, and stays code."""
    for at, block in enumerate(blocks):
        if isinstance(block, CodeBlock):
            if is_mermaid(block) or (artifact and _is_svg(block)):
                yield blocks, at, block
        elif isinstance(block, List):
            for item in block.items:
                yield from diagrams_in(item.children)
        elif isinstance(block, Panel):
            if block.kind != "tool":
                yield from diagrams_in(block.children, block.kind == "artifact" and len(block.children) == 1)
        elif isinstance(block, Quote):
            yield from diagrams_in(block.children)


def place_drawings(blocks: list[Block], drawings: Mapping[str, list[Block]]) -> None:
    """Replaces each diagram with what `drawings` has for its source."""
    if drawings:
        for holder, at, code in reversed(list(diagrams_in(blocks))):
            holder[at : at + 1] = drawings.get(code.text, [code])


def _is_svg(code: CodeBlock) -> bool:
    language = code.language.lower()
    return language == "svg" or (language in ("xml", "html", "") and code.text.rstrip().endswith("</svg>"))
