import random
import re
import string
import uuid
from pathlib import Path

import pytest

from chatbinder.transcript.disguises import Respelled, without_variants
from chatbinder.transcript.sensitive import built_in_findings
from chatbinder.transcript.words import WordList, name_parts

MIX = string.ascii_letters + string.digits
ALPHABETS = {
    "hex": "0123456789abcdef",
    "mix": MIX,
    "b64": MIX + "+/",
    "up": string.ascii_uppercase + string.digits,
    "low": string.ascii_lowercase + string.digits,
    "odd": MIX + "~#$@!",
}
LINES = [
    line
    for line in Path(__file__).with_name("redaction_lines.txt").read_text(encoding="utf-8").splitlines()
    if line and not line.startswith("# ")
]


def built(line, draw):
    """The text, and the places of the characters that must go."""
    line = re.sub("«(BEGIN|END)»", r"-----\1 RSA PRIVATE KEY-----", line)
    line = re.sub("«uuid»", lambda _: str(uuid.UUID(int=draw.getrandbits(128), version=4)), line)
    line = re.sub(
        f"«({'|'.join(ALPHABETS)})([0-9]+)»",
        lambda slot: "".join(draw.choices(ALPHABETS[slot[1]], k=int(slot[2]))),
        line,
    )
    text, marked = "", set()
    for n, piece in enumerate(re.split("[⟦⟧]", line.translate(str.maketrans("⏎⇥␛", "\n\t\x1b")))):
        if n % 2:
            marked.update(range(len(text), len(text) + len(piece)))
        text += piece
    return text, marked


def taken(text):
    plain = Respelled(text)
    findings = built_in_findings(without_variants(plain.text))
    spans = (range(*map(plain.written_at, found[:2])) for found in findings)
    return {place for span in spans for place in span}


def scored(lines, draws=10):
    """Lines that keep part of a value, lines that lose more than their values, and innocent lines hit."""
    missed, overrun, false_hits = [], [], []
    for seed in range(draws):
        for line in lines:
            text, marked = built(line, random.Random(f"{seed}{line}"))
            gone = taken(text)
            beyond = "".join(text[place] for place in sorted(gone - marked))
            if marked - gone:
                missed.append(text)
            if re.sub(r"(?:\x1b|\\u001b)?\[[0-9;]*[mK]", "", beyond):
                (overrun if marked else false_hits).append(text)
    return missed, overrun, false_hits


def test_recall_and_false_hits_on_the_labelled_lines():
    sensitive = sum("⟦" in line for line in LINES)
    innocent = len(LINES) - sensitive
    missed, overrun, false_hits = scored(LINES)
    assert min(sensitive, innocent) >= 150
    assert len(missed) <= 0.03 * sensitive * 10, missed
    assert len(overrun) <= 0.02 * sensitive * 10, overrun
    assert len(false_hits) <= 0.02 * innocent * 10, false_hits


@pytest.mark.parametrize(
    "line",
    [
        'os.environ["X_API_KEY"] = "⟦«hex32»⟧"',
        'api_key: str = "⟦«hex32»⟧"',
        "'api_key' => '⟦«hex32»⟧'",
        "<apiKey>⟦«hex32»⟧</apiKey>",
        "SERVICE_KEY=⟦«hex32»⟧",
        "Subscription-Key: ⟦«hex32»⟧",
        "Authorization: Basic ⟦«b6423»=⟧",
        "API key:⏎⟦«hex32»⟧",
        "| token | ⟦«hex32»⟧ |",
        "secret=⟦«mix8»~#$@!«mix8»⟧",
        "⟦91 123 45 67⟧, ⟦11 91234-5678⟧, ⟦8 800 555-35-35⟧, ⟦00 44 20 7946 0958⟧",
        "␛[33m⟦sk-«mix32»⟧␛[0m, [33m⟦4111 1111 1111 1111⟧, Tel␛[1;33m⟦415 555 0132⟧",
        "It starts with «BEGIN». Then come the rows, and the rest of this answer stays.",
        "⟦«BEGIN»⏎MIIE«b6460»⟧⏎Thanks⏎That was cut short. The last line is «END».",
        "lib==4.8.0.76, W@x.reshape(3), [0 1 2 3 4 5 6 7 8 9], range 250-1250",
        '<db password="⟦Fern!2291⟧"/> <Map apiKey="⟦«hex32»⟧"/>',
        "CACHE_PASSWORD=⟦Fern!2291⟧⏎hostKeyPassword: ⟦Moss!2291⟧",
        "US: ⟦4155550163⟧, WhatsApp ID: ⟦415-555-0132⟧, Caller ID: ⟦415-555-0133⟧",
        "61720488-9236-49eb-b952-52aa00bb11cc",
    ],
)
def test_exactly_the_marked_values_go(line):
    assert scored([line]) == ([], [], [])


@pytest.mark.parametrize(
    ("word", "line"),
    [
        ("Søren", "⟦Soren⟧, ⟦SØREN⟧, ⟦Soeren⟧"),
        ("Soren", "⟦Søren⟧"),
        ("Michał", "⟦Michal⟧"),
        ("Lukasz", "⟦Łukasz⟧"),
        ("Işık", "⟦ISIK⟧, ⟦isik⟧, ⟦IŞIK⟧"),
        ("Đorđe", "⟦Dorde⟧, ⟦Djordje⟧"),
        ("Müller", "⟦Mueller⟧, ⟦Muller⟧"),
        ("Mueller", "⟦Müller⟧"),
        ("Queen", "frequency"),
        ("Kjaer", "⟦Kjær⟧"),
        ("Ægir", "⟦Aegir⟧, ⟦Ægir⟧"),
        ("Strauss", "⟦Strauß⟧"),
        ("Νίκος", "⟦ΝΙΚΟΣ⟧"),
        ("Пётр", "⟦Петр⟧"),
        ("Mira Holt", "⟦Holt, Mira⟧; ⟦Mira J. Holt⟧; ⟦MIRA J K HOLT⟧; ⟦mira.j.holt⟧; ⟦holt_mira⟧.pdf"),
        ("Mira Holt", "Mira, a Holt. Mira and Holt"),
        ("Mira J. Holt", "⟦Mira Holt⟧, ⟦Mira J Holt⟧"),
        ("Holt, Mira", "⟦Mira Holt⟧ is ⟦Holt, Mira⟧"),
        ("Anna van Berg", "⟦van Berg, Anna⟧"),
    ],
)
def test_a_listed_name_goes_in_its_other_spellings(word, line):
    text, marked = built(line, None)
    findings = list(WordList([word]).findings(without_variants(text)))
    assert {place for found in findings for place in range(found.start, found.end)} == marked
    assert len({found.identity for found in findings}) <= 1


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("Mira Holt", ["Mira", "Holt"]),
        (" Holt,Anne-Marie J. ", ["Holt", "Anne-Marie"]),
        ("林 美", ["林", "美"]),
        ("Mira", []),
    ],
)
def test_the_parts_of_a_name(word, parts):
    assert name_parts(word) == parts
