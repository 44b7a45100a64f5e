"""What is kept of an SVG, and what is refused."""

import pytest

from chatbinder.writers.diagrams.request import DrawingError
from chatbinder.writers.diagrams.svg import sanitise
from tests.support.diagrams import svg

DOT = '<circle r="5"/>'
TILE = '<pattern id="p" patternUnits="userSpaceOnUse" width="{0}" height="{0}"><circle r="2"/></pattern>'


@pytest.mark.parametrize(
    ("body", "trimmed"),
    [
        ("<script>outside()</script>", False),
        ('<g onload="outside()"/>', False),
        ('<a href="javascript:outside()"><rect/></a>', False),
        ('<set attributeName="href" to="outside"/>', False),
        ('<x:script xmlns:x="http://www.w3.org/2000/svg">outside()</x:script>', False),
        ('<rect fill="url(outside.svg#a)" style="stroke: URL( \'outside\' )"/>', False),
        (r'<rect style="fill:\75rl(outside);mask:image-set(&quot;outside&quot;)"/>', False),
        ("<style>@import 'outside'; @font-face{src:url(outside)} rect{fill:url(outside)}</style>", False),
        ("<style>:root{--a:url(outside)} rect{fill:var(--a)}</style>", False),
        ('<rect fill="url(#a) url(outside)" xml:base="outside"/>', False),
        ('<image href="outside.png"/>', True),
        ('<use xlink:href="outside.svg#a"/>', True),
        ('<filter id="f"><feImage href="outside"/></filter>', True),
        ('<foreignObject><iframe src="outside"/></foreignObject>', True),
    ],
)
def test_nothing_that_runs_or_fetches_is_kept(body, trimmed):
    drawing = sanitise(svg(DOT + body))
    assert b"outside" not in drawing.encode()
    assert b"<circle" in drawing.encode()
    assert drawing.trimmed == trimmed


def test_paint_and_type_are_kept_in_the_documents_font():
    style = ":root{--c:teal} .a{fill:var(--c);font:bold 9px Papyrus} @media print{.a{fill:red}}"
    body = '<text class="a">R&D&nbsp;<a href="x">in</a> <set/>full</text><rect fill="url(#p)"/>'
    drawing = sanitise(svg(f"<style>{style}</style>{TILE.format(10)}{body}"))
    assert drawing.root.find("style").text == ".a{fill:teal;font-size:9px;font-weight:bold}"
    assert drawing.words == "R&D\xa0in full"
    assert b'fill="url(#p)"' in drawing.encode()


@pytest.mark.parametrize(
    ("stated", "size"),
    [
        ('viewBox="0,0,200,100" width="100%"', (200, 100)),
        ('viewBox="0 0 2 1" height="1in"', (192, 96)),
        ('width="30px" height="20"', (30, 20)),
        ('viewBox="0 0 8e6 2e6"', (4000, 1000)),
        ("", (800, 600)),
    ],
)
def test_size(stated, size):
    drawing = sanitise(svg(DOT, stated))
    assert (drawing.width, drawing.height) == size


def chain(link):
    return "".join(link.format(n=n, next=n + 1) for n in range(12))


REFUSED = {
    "diagram_failed": {
        "cut short": "<svg><rect",
        "html": f"<html>{svg(DOT)}</html>",
        "blank": svg(""),
        "no area": svg(DOT, 'viewBox="0 0 0 nan"'),
        "entities": '<!DOCTYPE svg [<!ENTITY a "b">]>' + svg(DOT),
    },
    "diagram_too_large": {
        "deep": svg("<g>" * 5000 + DOT + "</g>" * 5000),
        "long": svg(f"<text>{'a' * 200_000}</text>"),
        "uses": svg(chain('<g id="a{n}">' + '<use href="#a{next}"/>' * 9 + "</g>")),
        "loop": svg('<g id="a"><use href="#a"/></g>'),
        "masks by class": svg(
            '<rect mask="url(#a0)"/>'
            + chain(
                '<style>g .c{n}{{mask:url(#a{next})}}</style><mask id="a{n}">'
                + '<rect class="c{n}"/>' * 9
                + "</mask>"
            )
        ),
        "inherited markers": svg(
            '<path marker-end="url(#a0)"/>'
            + chain('<g marker-end="url(#a{next})"><marker id="a{n}">' + "<path/>" * 9 + "</marker></g>")
        ),
        "large tile": svg(TILE.format(30_000) + '<rect fill="url(#p)"/>'),
        "enlarged tile": svg(TILE.format(10) + '<g transform="scale(3000)"><rect fill="url(#p)"/></g>'),
    },
}


@pytest.mark.parametrize(
    ("reason", "name"), [(reason, name) for reason in REFUSED for name in REFUSED[reason]]
)
def test_refusals(reason, name):
    with pytest.raises(DrawingError, match=reason):
        sanitise(REFUSED[reason][name])
