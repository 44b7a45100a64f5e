"""One self-contained page with no script. The preview draws its messages with the same code."""

from chatbinder.writers.html.blocks import render_blocks
from chatbinder.writers.html.document import HtmlWriter, render_sheet
from chatbinder.writers.html.styles import prose_css

__all__ = ["HtmlWriter", "prose_css", "render_blocks", "render_sheet"]
