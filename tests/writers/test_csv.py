import csv
import io

import pytest

from tests.support.writing import NOW, talk, write


def rows(*transcripts, delimiter=",", **options):
    data = write("csv", *transcripts, **options)[0]
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def test_one_row_per_message():
    transcript = talk('Say "hi",\nplease', "Merhaba")
    transcript.turns[1].time, transcript.turns[1].model = NOW, "m-1"
    assert rows(transcript) == [
        ["Conversation", "Platform", "No.", "Role", "Time", "Model", "Message"],
        ["Kite knots", "ChatGPT", "1", "User", "", "", 'Say "hi",\nplease'],
        ["Kite knots", "ChatGPT", "2", "Assistant", "2026-09-19 14:10:00", "m-1", "Merhaba"],
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " \n=1", "＝1", "\x00=1"])
def test_no_cell_can_become_a_formula(text):
    row = rows(talk(text, title=text))[1]
    assert row[0] == row[-1] == "'" + text.replace("\x00", "")


@pytest.mark.parametrize("text", ["a" * 70_000, "😀" * 20_000], ids=["letters", "emoji"])
def test_a_message_too_long_for_a_cell_goes_on_to_the_right(text):
    header, short, long = rows(talk("?", text))
    assert len(header) == len(short) == len(long)
    assert "".join(long[6:]) == text
    assert max(len(cell.encode("utf-16-le")) for cell in long) <= 2 * 32_767


def test_regions_with_a_decimal_comma_get_semicolons():
    assert rows(talk("a"), talk("b"), delimiter=";", language="de", combine=True)[2][-1] == "b"
