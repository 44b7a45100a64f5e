import csv
import io
from datetime import datetime

import pytest

from chatbinder.model import Gap, Notice, Text
from tests.support.reading import read, read_one, read_zip

HEADER = ["Conversation", "Time", "Author", "Message"]
TITLE = 'Crème "brûlée"; how?'
ROWS = [
    [TITLE, "2026-05-24T18:30:00", "AI", "Use a grill,\n\nbriefly."],
    [TITLE, "2026-05-24T18:30:00", "Human", "Without a torch?"],
    ["Tides", "2026-05-06T09:00:00", "AI", "Twice a day."],
    ["Tides", "2026-05-06T09:00:00", "Human", "How often?"],
    [TITLE, "2026-05-04T08:12:00", "AI", "Melt the sugar."],
    [TITLE, "2026-05-04T08:12:00", "Human", "How is the crust made?"],
]


def table(rows=ROWS, header=HEADER, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return text.getvalue()


def respelt(pattern, rows=ROWS):
    return table(
        [[title, datetime.fromisoformat(time).strftime(pattern), *rest] for title, time, *rest in rows]
    )


def serial(time):
    return (datetime.fromisoformat(time) - datetime.fromisoformat("1899-12-30")).total_seconds() / 86400


def said(conversation):
    return [(message.role, message.parts[0]) for message in conversation.branch()]


def by_title(content):
    reading = read(content, "copilot.csv")
    return {conversation.title: conversation for conversation in reading.conversations}, reading.problems


def test_rows_are_grouped_by_title_and_a_prompt_precedes_its_answer():
    conversations, problems = by_title(table())
    assert said(conversations[TITLE]) == [
        ("user", Text("How is the crust made?")),
        ("assistant", Text("Melt the sugar.")),
        ("user", Text("Without a torch?")),
        ("assistant", Text("Use a grill,\n\nbriefly.")),
    ]
    assert conversations["Tides"].created == 1778058000
    assert conversations["Tides"].notices == [Notice("guessed_zone", "UTC")]
    assert not problems


SAVED_AGAIN = {
    "byte-order mark": table().encode("utf-8-sig"),
    "UTF-16 with tabs": table(delimiter="\t").encode("utf-16"),
    "semicolons": table(delimiter=";"),
    "separator line": "sep=;\r\n" + table(delimiter=";"),
    "all quoted": table(quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "CRLF in cells": table(lineterminator="\n").replace("\n", "\r\n"),
    "CR only": table(lineterminator="\n").replace("\n", "\r"),
    "no final newline": table().rstrip(),
    "title rows": "My chats,,,\r\n\r\n" + table(),
    "empty rows": table([row for each in ROWS for row in (each, [], [""] * 4)]),
    "spaces after separators": table(delimiter="|").replace("|", "| "),
    "fenced": f"```csv\n{table()}```\n",
    "header case": table(header=[f" {name.upper()} " for name in HEADER]),
    "header repeated": table([*ROWS[:2], HEADER, *ROWS[2:]]),
    "columns moved": table([["", *row[::-1], ""] for row in ROWS], ["", *HEADER[::-1], ""]),
    "sorted by time": table(sorted(ROWS, key=lambda row: row[1])),
    "reversed": table(ROWS[::-1]),
    "US dates": respelt("%m/%d/%Y %I:%M %p"),
    "British dates": respelt("%d/%m/%y %H:%M"),
    "German dates": respelt("%d.%m.%Y %H:%M"),
    "month names": respelt("%d-%b-%y %H:%M:%S"),
    "slashes, year first": respelt("%Y/%m/%d %H:%M"),
    "serial numbers": table([[title, serial(time), *rest] for title, time, *rest in ROWS]),
}


@pytest.mark.parametrize("saving", SAVED_AGAIN)
def test_a_file_saved_again_reads_like_the_clean_one(saving):
    assert by_title(SAVED_AGAIN[saving]) == by_title(table())


def test_a_legacy_encoding_is_read_and_said_to_be_a_guess():
    conversations, problems = by_title(table().encode("cp1252"))
    assert (len(conversations), [problem.code for problem in problems]) == (2, ["guessed_encoding"])


def test_ambiguous_dates_are_named_and_left_out():
    conversations, problems = by_title(respelt("%d/%m/%Y %H:%M", ROWS[2:]))
    assert [(each.code, each.detail, each.incomplete) for each in problems] == [
        ("ambiguous_dates", "06/05/2026 09:00", False)
    ]
    assert conversations["Tides"].created is None
    assert said(conversations["Tides"])[0] == ("user", Text("How often?"))


@pytest.mark.parametrize("last", ['Soup,2026-05-01T08:00:00,AI,"Stir, and', "Soup,2026-05-0", "So"])
def test_a_cut_file_keeps_its_complete_rows(last):
    conversations, problems = by_title(table() + last)
    assert conversations == by_title(table())[0]
    assert [problem.code for problem in problems] == ["truncated"]


def test_a_cut_inside_a_character_does_not_garble_the_rest():
    conversations, problems = by_title((table() + 'Soup,2026-05-01T08:00:00,AI,"é').encode()[:-1])
    assert (conversations, [problem.code for problem in problems]) == (by_title(table())[0], ["truncated"])


def test_uploads_suggestions_and_long_answers():
    answer = "See [leeks](ca://s?q=Leeks_(veg)).\n  \n \n`[a](ca://s)` " + "x" * 200_000
    conversation = read_one(table([["Soup", ROWS[0][1], "AI", answer], ["Soup", ROWS[0][1], "Human", ""]]))
    assert said(conversation) == [
        ("user", Gap(Notice("missing_file"))),
        ("assistant", Text("See leeks.\n\n`[a](ca://s)` " + "x" * 200_000)),
    ]


def test_only_untitled_rows_are_split_at_pauses():
    conversations = read(table([["", *row[1:]] for row in ROWS])).conversations
    assert [each.title for each in conversations] == [
        "How is the crust made?",
        "How often?",
        "Without a torch?",
    ]
    assert Notice("guessed_grouping") in conversations[0].notices


def test_an_id_survives_the_chat_growing():
    assert by_title(table())[0][TITLE].id == by_title(table(ROWS[2:]))[0][TITLE].id


def test_the_dashboards_other_files():
    header = ["CreatedAt", "MessageContent", "Author", "ChatName"]
    rows = [
        ["5/4/2026 10:12:00 +02:00", "Hello", "user", "Greeting"],
        ["5/4/2026 10:12:03 +02:00", "Hi", "Copilot", "Greeting"],
    ]
    reading = read_zip(
        {
            "copilot-chat-activity.csv": table(rows, header),
            "copilot-in-Microsoft-365-apps-activity.csv": table([], header),
            "windows.csv": table(
                [["2026-05-04T08:00:00Z", "Notepad", "Rewrite"]], ["Timestamp", "ClientApp", "Prompt"]
            ),
        }
    )
    chat, prompts = reading.conversations
    assert (said(chat), chat.created, chat.notices) == (
        [("user", Text("Hello")), ("assistant", Text("Hi"))],
        1777882320,
        [],
    )
    assert said(prompts) == [("user", Text("Rewrite"))]
    assert not reading.problems
