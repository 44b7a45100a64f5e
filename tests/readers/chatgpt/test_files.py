import pytest

from chatbinder.model import Attachment, Image
from tests.support.chatgpt import START, assistant, chat, export_zip, png, pointer, tool, upload, user
from tests.support.exporting import library_of
from tests.support.reading import bytes_of, read_files, read_zip, zipped
from tests.support.shown import parts_of, texts_of

UUID = "0a1b2c3d-1111-4222-8333-444455556666"
NAMES = "conversation_asset_file_names.json"


def exported(record, members):
    (conversation,) = read_zip({"conversations.json": [record], **members}).conversations
    return conversation


@pytest.mark.parametrize(
    ("address", "member", "name"),
    [
        ("file-service://file-k1", "file-k1-kite.png", "kite.png"),
        ("file-service://file-k1", f"dalle-generations/file-k1-{UUID}.webp", "image.webp"),
        ("file-service://file-k1", "file-k1.dat", "image"),
        ("sediment://file_00ab", "file_00ab-sanitized.png", "image.png"),
        ("sediment://file_00ab", f"user-7/file_00ab-{UUID}.png", "image.png"),
        (f"file-service://{UUID}", f"{UUID}.png", "image.png"),
    ],
)
def test_a_picture_is_found_by_its_id_in_every_era(address, member, name):
    record = chat(user({"content_type": "image_asset_pointer", "asset_pointer": address}, "What is it?"))
    (picture,) = parts_of(exported(record, {"file-k12.dat": b"another", member: png()}), Image)
    assert (picture.name, bytes_of(picture.file)) == (name, png())


def test_a_dat_file_takes_its_name_from_the_map_and_its_type_from_its_bytes():
    record = chat(user("Look", attachments=[{"id": "file-k1"}]))
    (picture,) = parts_of(
        exported(record, {"file-k1.dat": png(), NAMES: {"file-k1.dat": "shots/kite"}}), Image
    )
    assert picture.name == "kite"


def test_an_uploaded_picture_appears_once_and_an_absent_file_keeps_its_name():
    record = chat(
        upload("Look", "file-k1", "kite.png"), upload("And", "file-k2", "notes.pdf", "application/pdf")
    )
    assert parts_of(exported(record, {}), Image | Attachment) == [
        Image("kite.png"),
        Attachment("notes.pdf", "application/pdf", 75),
    ]


def test_a_picture_may_be_in_another_part():
    parts = {"part-1.zip": zipped({"conversations.json": [chat(upload("Look", "file-k1", "kite.png"))]})}
    (conversation,) = read_files(parts | {"part-2.zip": zipped({"file-k1.dat": png()})}).conversations
    assert bytes_of(parts_of(conversation, Image)[0].file) == png()


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        (
            tool("dalle.text2im", pointer("file-d", metadata={"dalle": {"prompt": "A kite"}})),
            Image("image", "A kite"),
        ),
        (
            tool("t2uay3k.sj1i4kz", pointer("file-d"), image_gen_title="Red kite"),
            Image("Red kite", "Red kite"),
        ),
    ],
)
def test_a_generated_picture_is_the_assistants(drawn, expected):
    answer = exported(chat("Draw", drawn), {}).branch()[-1]
    assert (answer.role, answer.parts[-1]) == ("assistant", expected)


def test_a_long_paste_is_the_prompt():
    record = chat(user("", attachments=[{"id": "file-p", "name": "Pasted.txt", "is_big_paste": True}]))
    (paste,) = parts_of(exported(record, {"file-p.dat": "Grüße"}))
    assert (paste.pasted, paste.text) == (True, "Grüße")


def test_a_voice_turn_has_its_words_and_its_clip_where_there_is_one():
    def spoken(words, file_id):
        clip = {"audio_asset_pointer": {"asset_pointer": f"sediment://{file_id}"}}
        return user(
            {"content_type": "audio_transcription", "text": words},
            {"content_type": "real_time_user_audio_video_asset_pointer", **clip},
        )

    conversation = exported(
        chat(spoken("Ahoy", "file_1"), spoken("Bye", "file_2")), {f"c1/audio/file_1-{UUID}.wav": b"RIFF"}
    )
    assert texts_of(conversation) == ["Ahoy", "Bye"]
    assert [clip.name for clip in parts_of(conversation, Attachment)] == ["voice.wav"]


def in_library(record, **entry):
    described = {"file_id": "file_9", "file_name": "made.png", "origination_thread_id": "c1", **entry}
    return exported(record, {"library_files.json": [described], "file_9.dat": png()})


@pytest.mark.parametrize(
    ("entry", "owner"),
    [
        ({"origination_message_id": "m2", "library_artifact_type": "report"}, "m2"),
        ({"origination_message_id": "m3", "origination_thread_id": None}, "m3"),
        ({"origination_message_id": "gone", "created_at": START + 25}, "m3"),
        ({"image_gen_generation_id": "g", "created_at": START + 15}, "m2"),
        ({"image_gen_generation_id": "g", "created_at": START + 99}, "m4"),
    ],
)
def test_a_library_file_goes_to_its_message_or_else_to_its_time(entry, owner):
    conversation = in_library(chat("One", "Two", "Three", "Four"), **entry)
    assert [m.id for m in conversation.branch() if isinstance(m.parts[-1], Image)] == [owner]


@pytest.mark.parametrize(("time", "roles"), [(15, "user assistant user"), (25, "user user assistant")])
def test_a_picture_that_was_the_whole_answer_gets_a_message(time, roles):
    conversation = in_library(
        chat(user("Draw"), user("Again")), image_gen_generation_id="g", created_at=START + time
    )
    assert [message.role for message in conversation.branch()] == roles.split()


def test_a_sandbox_link_keeps_its_label_and_finds_its_file_in_the_library_once():
    conversation = in_library(chat("Make it", assistant("[Get it](sandbox:/mnt/data/made.png)")))
    assert texts_of(conversation)[-1] == "Get it"
    assert [bytes_of(picture.file) for picture in parts_of(conversation, Image)] == [png()]


def test_a_chat_whose_only_picture_is_in_the_library_is_listed_with_pictures():
    entry = {"file_id": "file_9", "origination_thread_id": "c1", "image_gen_generation_id": "g"}
    export = export_zip(
        [chat("Draw"), chat("Talk", id="c2")], {"library_files.json": [entry], "file_9.dat": png()}
    )
    listed = {summary.id: (summary.has_pictures, summary.turns) for summary in library_of(export).find()}
    assert listed == {"c1": (True, 2), "c2": (False, 1)}
