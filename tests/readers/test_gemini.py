import pytest

from chatbinder.intake import streams
from chatbinder.model import Artifact, Attachment, Gap, Image, Notice, Source, Text, Thinking
from tests.support.exports import PNG, activity, activity_page, card
from tests.support.reading import bytes_of, read, read_one, read_zip

STORED = "my rope-0123456789abcdef.png"
DRAWN = "77-fedcba9876543210.png"


def parts(conversation):
    return [message.parts for message in conversation.branch()]


def prompts(conversation):
    return [message.parts[0].text for message in conversation.branch() if message.role == "user"]


def at(minutes):
    return f"2026-08-03T{9 + minutes // 60:02}:{minutes % 60:02}:00Z"


def test_answers_come_from_the_html_and_a_missing_one_is_marked():
    conversation = read_one(
        [activity("Two", at(1), "", "a1"), activity("One", at(0), "<p><b>Yes</b></p>", "a1")]
    )
    assert parts(conversation) == [
        [Text("One")],
        [Text("**Yes**")],
        [Text("Two")],
        [Gap(Notice("no_answer"))],
    ]
    assert (conversation.title, conversation.url) == ("One", "https://gemini.google.com/app/a1")
    assert not conversation.notices


def test_turns_before_a_fork_belong_to_every_fork():
    log = [
        activity("Left", at(2), link="a1"),
        activity("Start", at(0), link="a1 b2"),
        activity("Right", at(1), link="b2"),
    ]
    assert [prompts(each) for each in read(log).conversations] == [["Start", "Left"], ["Start", "Right"]]


def test_without_links_turns_are_grouped_by_time_and_that_is_said():
    conversations = read([activity(str(minutes), at(minutes)) for minutes in (90, 55, 25, 0)]).conversations
    assert [prompts(each) for each in conversations] == [["0", "25", "55"], ["90"]]
    assert all(each.notices == [Notice("guessed_grouping")] for each in conversations)


def test_other_products_and_bookkeeping_are_left_out_and_unknown_events_are_counted():
    log = [
        activity("Cats", header="YouTube"),
        activity(answer="", title="Gave feedback: good"),
        activity(answer="", title="Pinned something"),
        activity("Salt?", link="a1", header="Εφαρμογές Gemini"),
    ]
    conversation = read_one(log)
    assert (prompts(conversation), conversation.notices) == (
        ["Salt?"],
        [Notice("skipped_content", "activity ×1")],
    )


@pytest.mark.parametrize(
    "title",
    [
        "Prompted\u00a0%s",
        "Branched %s",
        "Submitted query %s",
        "Eingegebener Prompt:\u00a0%s",
        "送信したメッセージ: %s",
        "Has dicho: %s",
        "Hiciste la petición %s",
        "Pokyn %s",
        "Υποβλήθηκε το ερώτημα %s",
        "Sorulan istem: %s",
        "Запрос %s",
        "%s 항목을 검색함",
        "분기된 %s 항목을 검색함",
        "%s",
    ],
)
def test_the_logs_verb_is_taken_off(title):
    assert prompts(read_one([activity(title=title % "Note: two\nlines")])) == ["Note: two\nlines"]


@pytest.mark.parametrize("title", ["Kysyit: %s", "Du spurte om %s", "%s diye soruldu"])
def test_an_unknown_languages_verb_is_inferred(title):
    words = ["Ants", "Bees: why", "Cats", "Dogs", "Eels", "Foxes"]
    log = [
        activity(title=title % word, time=at(n), answer="" if n == 5 else "<p>So.</p>")
        for n, word in enumerate(words)
    ]
    assert prompts(read_one(log)) == words


def test_several_answers_are_kept_as_alternatives():
    conversation = read_one([activity(safeHtmlItem=[{"html": "<p>One</p>"}, {"html": "<p>Two</p>"}])])
    assert parts(conversation)[1] == [Text("One"), Gap(Notice("alternative")), Text("Two")]


ANSWER = (
    f'<p>Here:</p><p><img alt="" src="{DRAWN}"></p><p><img alt="A reef knot" src="image_agent_tag_1"></p>'
)
WITH_FILES = {
    "json": [
        activity(
            answer=ANSWER,
            subtitles=[
                {"name": "Attached 2 files."},
                {"name": "-  my rope.png", "url": STORED},
                {"name": "-  plan.pdf", "url": "plan-0123456789abcdef.pdf"},
            ],
            imageFile=STORED,
            attachedFiles=[STORED, DRAWN],
        )
    ],
    "html": activity_page(
        card(
            answer=ANSWER,
            lines=[
                "2 Dateien angehängt.",
                f'-  <a href="{STORED.replace(" ", "%20")}">my rope.png</a>',
                '-  <a href="plan-0123456789abcdef.pdf">plan.pdf</a>',
                "1 generated image.",
            ],
            beside=f'<img src="{STORED.replace(" ", "%20")}" class="image-preview">',
        )
    ),
}


@pytest.mark.parametrize("form", WITH_FILES)
@pytest.mark.parametrize("ending", [".png", "", ".JPG", "(1).png"])
def test_uploads_and_generated_pictures_are_found(form, ending):
    members = {"MeineAktivitäten": WITH_FILES[form], STORED[:-4] + ending: PNG, DRAWN: PNG}
    reading = read_zip({f"Takeout/Gemini-Apps/{name}": content for name, content in members.items()})
    (prompt, upload, missing), (before, drawn, after) = parts(*reading.conversations)
    assert (prompt, before, after) == (Text("Why is the sea salty?"), Text("Here:"), Image(alt="A reef knot"))
    assert (upload.name, bytes_of(upload.file), bytes_of(drawn.file)) == ("my rope.png", PNG, PNG)
    assert missing == Attachment("plan.pdf", "application/pdf")


def test_a_gem_names_the_project_and_other_links_are_sources():
    subtitles = [
        {
            "name": "Chef was used in this chat. Manage your Gems.",
            "url": "https://gemini.google.com/gems/view",
        },
        {"name": "Salt", "url": "https://example.org/salt"},
    ]
    conversation = read_one([activity(subtitles=subtitles)])
    assert (conversation.project, conversation.branch()[1].sources) == (
        "Chef",
        [Source("https://example.org/salt", "Salt")],
    )


@pytest.mark.parametrize(
    ("body", "part"),
    [
        ("# Plan\n- rope", Artifact("Trip", "# Plan\n- rope")),
        ("```python\nprint(1)\n", Artifact("Trip", "print(1)", "python")),
        ("```js\ngo()\n```", Artifact("Trip", "go()", "js")),
        ("http://googleusercontent.com/immersive_entry_chip/0", Gap(Notice("cut_off", "Trip"))),
    ],
)
def test_a_canvas_goes_to_the_nearest_prompt(body, part):
    canvas = activity(
        title="Created Gemini Canvas titled Trip", time=at(118), answer="", subtitles=[{"name": body}]
    )
    early, late = read([activity("Late", at(120)), canvas, activity("Early", at(0))]).conversations
    assert (len(parts(early)[1]), parts(late)[1][-1]) == (1, part)
    page = activity_page(card(), card(f"Trip\n{body}", answer="", verb="Created Gemini Canvas titled "))
    assert parts(read_one(page))[1][-1] == part


def test_a_canvas_with_no_prompt_at_all_is_kept():
    canvas = activity(title="Created Gemini Canvas titled Trip", answer="", subtitles=[{"name": "Pack."}])
    assert parts(read_one([canvas])) == [[Artifact("Trip", "Pack.")]]


@pytest.mark.parametrize("link", ["", "a1"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_html_reads_like_json(link, encoding, monkeypatch):
    monkeypatch.setattr(streams, "CHUNK", 1000)
    prompt, answer = (
        "Is <b> & “ç”\n  indented?",
        "<p>Yes: $$a_1 &lt; b$$</p>\n<pre><code>a\n  b\n</code></pre>",
    )
    page = activity_page(*[card(prompt, answer=answer, link=link)] * 9).encode(encoding)
    assert read_one(page) == read_one([activity(prompt, answer=answer, link=link)] * 9)


def test_a_date_in_the_prompt_and_a_link_in_the_answer_mislead_nothing():
    prompt = "When was\nJan 5, 2020, 1:00:00 AM UTC"
    answer = '<p>See <a href="https://gemini.google.com/app/b2">this</a></p>'
    conversation = read_one(activity_page(card(prompt, answer=answer, link="a1")))
    assert (prompts(conversation), conversation.created, conversation.id) == ([prompt], 1785748502, "a1")


@pytest.mark.parametrize("date", ["Aug %d, 2026, 11:15:02 AM XYZT", "%d Zorp 2026, 11:15:02 CEST"])
def test_an_unknown_zone_or_month_keeps_the_turn_and_the_printed_date(date):
    conversations = read(
        activity_page(card("C", date % 4), card("B", date % 3), card("A", date % 3))
    ).conversations
    assert [prompts(each) for each in conversations] == [["A", "B"], ["C"]]
    assert conversations[0].created is None
    assert Notice("unread_time", date % 3) in conversations[0].notices


@pytest.mark.parametrize(
    ("date", "assumed"),
    [
        ("Aug 3, 2026, 3:15:02 AM CST", "CST = GMT-6"),
        ("2026年8月3日 17:15:02 CST", "CST = GMT+8"),
        ("3 Aug 2026, 14:45:02 IST", "IST = GMT+5:30"),
    ],
)
def test_an_ambiguous_zone_is_assumed_and_that_is_said(date, assumed):
    conversation = read_one(activity_page(card(date=date, link="a1")))
    assert (conversation.created, conversation.notices) == (1785748502, [Notice("guessed_zone", assumed)])


def test_a_page_cut_short_keeps_its_complete_cards():
    page = activity_page(card("Whole", link="a1"), card("Cut", link="b2"))
    reading = read(page[: page.rindex("Rivers")])
    assert (reading.titles, reading.codes) == (["Whole"], ["truncated"])


def test_workspace_history():
    answer = {
        "text": [
            {"preamble": "Shorter:", "data": "1. Tea", "citations": [{"uri": "https://example.org/a"}]},
            {"cards": [{"content": "Card"}]},
        ],
        "model_thoughts": [{"headline": "Trim", "description": "Drop the rest."}],
        "citations": [{"display_text": "Agenda", "url": "https://example.org/b"}],
        "images": ["conversation_7_turn_1_images_0"],
    }
    turns = [
        {
            "user_turn": {"prompt": "Shorten it", "turn_last_modified": "2026-08-03T09:15:02+00:00"},
            "system_turn": answer,
        },
        {"user_turn": {"prompt": "Private", "turn_deleted_time": "2026-08-04T00:00:00+00:00"}},
        {"system_turn": {"text": "Plain."}},
    ]
    conversation = read_one({"title": "Agenda", "conversation_turns": turns}, "conversation_7.txt")
    assert (conversation.id, conversation.title, conversation.created) == (
        "workspace-7",
        "Agenda",
        1785748502,
    )
    assert parts(conversation) == [
        [Text("Shorten it")],
        [
            Thinking("**Trim**\n\nDrop the rest."),
            Text("Shorter:\n\n1. Tea\n\nCard"),
            Image("conversation_7_turn_1_images_0"),
        ],
        [Gap(Notice("deleted_turn"))],
        [Text("Plain.")],
    ]
    assert conversation.branch()[1].sources == [
        Source("https://example.org/b", "Agenda"),
        Source("https://example.org/a"),
    ]


def test_a_picture_between_two_paragraphs_stays_between_them():
    chat = read_one([activity(answer=f'<p>Before</p><img alt="Rope" src="{DRAWN}"><p>After</p>')])
    assert parts(chat)[1] == [Text("Before"), Image(DRAWN, "Rope"), Text("After")]


def test_a_prompt_that_is_the_verb_alone_still_parts_two_answers():
    chat = read_one([activity("", at(1), "<p>Two</p>"), activity("Hi", at(0), "<p>One</p>")])
    assert parts(chat) == [[Text("Hi")], [Text("One")], [Gap(Notice("missing_file"))], [Text("Two")]]


def test_a_widgets_runtime_and_a_picture_with_no_source_get_placeholders():
    page = "```html\n<html><head><title>Generated widgets</title></head><script>run()</script></html>\n```"
    canvas = activity(answer="", title="Created Gemini Canvas titled ", subtitles=[{"name": page}])
    chat = read_one([canvas, activity(answer='<img alt="A buoy">')])
    assert parts(chat)[1] == [Image(alt="A buoy"), Gap(Notice("unsupported_content", "widget"))]
