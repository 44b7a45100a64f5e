"""Invented diagrams, and reading drawings back."""

from base64 import b64decode
from xml.etree.ElementTree import fromstring

from bs4 import BeautifulSoup

# Each with a label that it must show.
KINDS = {
    "Ветер?": "flowchart TD\n  A[Tie the line] --> B{Ветер?}\n  B -->|yes| C[🪁 fly first]",
    "Ελπίδα": "sequenceDiagram\n  Ann->>Bo: Ελπίδα\n  Bo-->>Ann: a < b & c",
    "Bridle": "classDiagram\n  Kite *-- Bridle\n  Kite : +span",
    "Aloft": "stateDiagram-v2\n  [*] --> Aloft\n  Aloft --> [*]",
    "pulls": "erDiagram\n  KITE ||--o{ LINE : pulls",
    "Sewing": "gantt\n  dateFormat YYYY-MM-DD\n  Sewing : 2020-03-01, 9000d",
    "Delta": 'pie\n  "Delta" : 3\n  "Box" : 1',
}
FLOW = KINDS["Ветер?"]
BROKEN = "flowchart TD\n  A[Never closed -->"


def fenced(*sources):
    return "\n\n".join(f"```mermaid\n{source}\n```" for source in sources)


def svg(body, size='viewBox="0 0 200 100"'):
    return f"<svg {size}>{body}</svg>"


def drawings(html):
    """The root of each drawing of some HTML, by its description."""
    pictures = BeautifulSoup(html, "html.parser").select('img[src^="data:image/svg+xml"]')
    return {one["alt"]: fromstring(b64decode(one["src"].partition(",")[2])) for one in pictures}


def words(root):
    return " ".join("".join(text.itertext()) for text in root.iterfind(".//{*}text"))
