"""Our parser against the specification's own answers, compared by structure and words."""

import html
import re
from urllib.parse import unquote

from chatbinder.markup.parse import parse_answer
from chatbinder.writers.html import render_blocks
from tests.support.commonmark import examples

# We show raw HTML, and definitions of links that lead nowhere on the web.
NOT_COMPARED = re.compile(r"<[a-zA-Z/!?]|\]:|!\[")
DEPARTURES = {
    "what follows a fence's language is shown": [24, 34, 143, 144, 146],
    "an empty heading is left out": [79],
    "a list nests under a number by two spaces": [297],
    "a list may interrupt with any number": [304],
    "asterisks between letters or digits stay": [355, 356, 370, 381, 411, 415, 416, 429],
    "a no-break space parts an address from its title": [507],
    "a style inside itself adds nothing": [
        *(369, 373, 389, 407, 408, 409, 417, 418, 419, 425, 426, 427, 432, 461, 463, 464, 465, 466, 468)
    ],
    "a link with no label shows its address": [484],
    "a bare word in brackets is not an address": [495, 496, 498, 502, 503, 504, 522],
}


def with_paths(markup):
    """We name the path of a link that leads nowhere on the web."""

    def named(link):
        path = unquote(link[1])
        return link[2] if path in link[2] else f"{link[2]} ({path})"

    return re.sub(r'<a href="(?!#|\w+:)([^"]+)"[^>]*>(.*?)</a>', named, markup, flags=re.DOTALL)


def shape(markup):
    markup = re.sub(r'</?(p|br|a|span)\b[^>]*>|</h\d>| class="tight"', "", markup)
    markup = re.sub(r'<h\d class="level(\d)">', r"<h\1>", markup)
    return re.sub(r"\s", "", html.unescape(re.sub(r"<(?!ol start)(\w+)[^>]*>", r"<\1>", markup)))


def test_we_depart_from_commonmark_only_on_purpose():
    differing = {
        number
        for number, (text, expected) in enumerate(examples(), 1)
        if not NOT_COMPARED.search(text)
        and shape(render_blocks(parse_answer(text, [], []), [])) != shape(with_paths(expected))
    }
    assert differing == {number for numbers in DEPARTURES.values() for number in numbers}
