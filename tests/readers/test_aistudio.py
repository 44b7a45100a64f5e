import pytest

from chatbinder.model import Image, Source, Text, Thinking, ToolCall
from tests.support.reading import bytes_of, read_one, read_zip
from tests.support.turns import DOT, DOT_BASE64, dialogue, gap, last_parts, turns

CODE = {"executableCode": {"language": "PYTHON", "code": "print(6)"}}
RESULT = {"codeExecutionResult": {"outcome": "OUTCOME_OK", "output": "6"}}
RUN = ToolCall("code_execution", "print(6)", "6", "python")


def prompt_file(*chunks, **more):
    chunked = {"chunks": list(chunks), "pendingInputs": [{"role": "user", "text": "Unsent"}]}
    return {"runSettings": {"model": "models/gemini-x"}, "chunkedPrompt": chunked, **more}


def answer(*chunks, **more):
    return read_one(prompt_file(*({"role": "model", **chunk} for chunk in chunks), **more))


def test_the_file_name_is_the_title_and_no_date_is_invented():
    chunks = [{"role": "user", "text": "Sides?"}, {"role": "model", "text": "Six."}]
    members = {
        "Google AI Studio/Dice v1.5 notes": prompt_file(*chunks, systemInstruction={"text": "Be terse."}),
        "Google AI Studio/applet_access_history.json": {"applets": []},
    }
    (chat,) = read_zip(members).conversations
    assert dialogue(chat) == [("user", "Sides?"), ("assistant", "Six.")]
    assert (chat.title, chat.created, chat.instructions) == ("Dice v1.5 notes", None, "Be terse.")
    assert turns(chat)[-1].model == "gemini-x"


def test_newer_chunks_have_times():
    assert answer({"text": "Hi", "createTime": "2026-04-01T00:00:00Z"}).created == 1775001600


@pytest.mark.parametrize(
    ("chunks", "parts"),
    [
        ([{"text": "A die.", "parts": [{"text": "A "}, {"text": "die."}]}], [Text("A die.")]),
        ([{"parts": [{"text": "A "}, {"text": "die.", "thoughtSignature": "zz"}]}], [Text("A die.")]),
        ([{"text": "Hm", "isThought": True}, {"text": "Six"}], [Thinking("Hm"), Text("Six")]),
        (
            [{"text": "HmSix", "parts": [{"text": "Hm", "thought": True}, {"text": "Six"}]}],
            [Thinking("Hm"), Text("Six")],
        ),
        ([CODE, RESULT], [RUN]),
        ([RESULT | CODE], [RUN]),
        ([CODE | {"text": "Six", "parts": [CODE, RESULT, {"text": "Six"}]}], [RUN, Text("Six")]),
        ([{"text": "Si", "finishReason": "MAX_TOKENS"}], [Text("Si"), gap("cut_off", "MAX_TOKENS")]),
        ([{"errorMessage": "Out of quota"}], [gap("platform_error", "Out of quota")]),
        ([{"safetyRatings": [{"blocked": True}]}], [gap("cut_off", "SAFETY")]),
        ([{"driveDocument": {"id": "1Key"}}], [gap("missing_file", "Google Drive")]),
        ([{"driveImage": {"id": "1Key"}}], [Image("Google Drive")]),
        ([{"youtubeVideo": {"id": "abc"}}], [Text("https://www.youtube.com/watch?v=abc")]),
        ([{"hologram": {"id": 1}, "branchParent": {"promptId": "p"}}], [gap("unknown_content", "hologram")]),
    ],
)
def test_each_kind_of_chunk_is_shown_once(chunks, parts):
    assert last_parts(answer(*chunks)) == parts


def test_an_embedded_picture_is_decoded_once():
    data = {"mimeType": "image/png", "data": DOT_BASE64}
    (picture,) = last_parts(answer({"inlineImage": data, "parts": [{"inlineData": data}]}))
    assert (picture.name, bytes_of(picture.file)) == ("image.png", DOT)


def test_sources_are_unwrapped_and_listed_after_the_answer():
    wrapped = "https://www.google.com/url?sa=E&q=https%3A%2F%2Fdice.test%2Fb"
    grounding = {
        "corroborationSegments": [
            {"index": 3, "uri": wrapped, "footnoteNumber": 2},
            {"index": 1, "uri": "https://dice.test/a", "footnoteNumber": 1},
        ],
        "groundingSources": [{"referenceNumber": 2, "uri": wrapped, "title": "Cubes"}],
        "webSearchQueries": ["dice"],
    }
    (turn,) = turns(
        answer({"text": "Süß.", "grounding": grounding}, citations=[{"uri": "https://dice.test/c"}])
    )
    assert turn.parts == [ToolCall("google_search", "dice"), Text("Süß.")]
    assert turn.sources == [
        Source("https://dice.test/a", "dice.test"),
        Source("https://dice.test/b", "Cubes"),
        Source("https://dice.test/c", "dice.test"),
    ]
