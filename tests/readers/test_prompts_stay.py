"""A reader drops text only by a rule that names it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chatbinder.model import Text
from tests.support import chatgpt, claude
from tests.support.exports import activity, activity_page, card
from tests.support.reading import json_lines, read_one


def codex(content):
    item = {"type": "message", "role": "user", "content": content}
    return json_lines([{"type": "response_item", "payload": item}] * 2)


def claude_code(content):
    return json_lines([{"type": "user", "uuid": "u", "sessionId": "s", "message": {"content": content}}] * 2)


def csv_cell(text):
    return '"' + text.replace('"', '""') + '"'


EXPORTS = {
    "aistudio": lambda text: {"chunkedPrompt": {"chunks": [{"role": "user", "text": text}]}},
    "chatgpt": chatgpt.chat,
    "claude": claude.chat,
    "claude-code": claude_code,
    "claudius": lambda text: [{"id": "msg-1", "role": "user", "content": text}],
    "clipper": lambda text: {
        "schema": "ai-chat-extractor/conversation@2",
        "messages": [{"role": "user", "content": text}],
    },
    "codex": codex,
    "copilot": lambda text: (
        f"\ufeffConversation,Time,Author,Message\nT,2026-03-02T09:00:00,Human,{csv_cell(text)}\n"
    ),
    "deepseek": lambda text: {"messages": [{"id": 1, "fragments": [{"type": "REQUEST", "content": text}]}]},
    "gemini": lambda text: [activity(text)],
    "gemini-html": lambda text: activity_page(card(text)),
    "gemini-workspace": lambda text: {"conversation_turns": [{"user_turn": {"prompt": text}}]},
    "generic": lambda text: [{"role": "user", "content": text}],
    "grok": lambda text: {"conversation": {}, "responses": [{"sender": "human", "message": text}]},
    "grok-x": lambda text: [{"grokChatItem": {"sender": "User", "message": text}}],
    "librechat": lambda text: {"messages": [{"isCreatedByUser": True, "text": text}]},
    "mistral": lambda text: [{"chatId": "c", "role": "user", "content": text}],
    "open-webui": lambda text: {"messages": [{"role": "user", "content": text, "childrenIds": []}]},
    "perplexity": lambda text: {"context_uuid": "c", "entries": [{"query": text, "answer": "So."}]},
}
# Unknown wrappers, and known ones that are unclosed, closed already, or spelt another way.
WRAPPERS = [
    "<novel_context>{}</novel_context>",
    '<novel-message from="x">\n{}\n</novel-message>',
    "<environment_context>{}",
    "<system-reminder> {}",
    "<environment_context>x</environment_context>\n{}",
    "<teammate-message>x</teammate-message>\n{}",
    "<skill>x</skill> {}",
    "<command-name>/go</command-name>\n{}",
    "<command-args>{}</command-args>",
    "<bash-input>ls</bash-input>{}",
    "<send_user_message_question_reply>{}</send_user_message_question_reply>",
    "[Request interrupted by user]\n{}",
    "# AGENTS.md instructions {}",
    "# Files mentioned by the user:\n\n## a.csv: /a.csv\n\n## My next request:\n{}",
    "# Context from my IDE setup:\n\n## Open tabs:\n- a\n\n# Novel notes:\n{}\n\n## My request:\nGo",
    "# Novel heading:\n\n## My request for Codex:\n{}",
    "{}\n## My request:\nGo",
    "This session is being continued {}",
    "::novel{{{}}}",
]


def words_of(export):
    chat = read_one(export)
    parts = (part for message in chat.branch() if message.role == "user" for part in message.parts)
    return "\n".join(part.text for part in parts if isinstance(part, Text))


@pytest.mark.parametrize("platform", EXPORTS)
@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    words=st.text("abcé語 ", min_size=1).map(lambda text: f"plum{text}pie"),
    wrapper=st.sampled_from(WRAPPERS),
    tag=st.none() | st.from_regex(r"x[a-z_-]{1,12}", fullmatch=True),
)
def test_unknown_wrappers_never_cost_a_prompt_its_words(platform, words, wrapper, tag):
    text = wrapper.format(f"<{tag}>{words}</{tag}>" if tag else words)
    assert words in words_of(EXPORTS[platform](text))


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("log", [codex, claude_code])
def test_the_agents_logs_keep_the_words_in_each_wrapper(log, wrapper):
    assert "plum pie" in words_of(log(wrapper.format("plum pie")))


@pytest.mark.parametrize(
    "export",
    [
        codex,
        claude_code,
        EXPORTS["generic"],
        lambda blocks: claude.chat(claude.said(*blocks)),
        lambda blocks: [{"chatId": "c", "role": "user", "contentChunks": blocks}],
    ],
)
def test_a_block_of_an_unknown_kind_keeps_its_text(export):
    assert "plum pie" in words_of(export([{"type": "novel", "text": "plum pie"}]))


def test_an_unanswered_gemini_prompt_in_an_unknown_language_stays():
    log = [activity(answer="", title="Gofynnwyd Pam?"), activity(time="2026-08-03T09:10:00Z", title="Sut?")]
    assert words_of(log) == "Sut?\nGofynnwyd Pam?"


def test_a_last_line_with_a_number_is_not_taken_for_geminis_count_of_pictures():
    page = activity_page(card("Hello\nDraw 3 cats.", answer='<img src="1-0123456789abcdef.png">'))
    assert words_of(page) == "Hello\nDraw 3 cats."


@pytest.mark.parametrize("platform", sorted(EXPORTS.keys() - {"aistudio", "chatgpt", "claude", "copilot"}))
def test_a_title_that_is_made_of_the_prompt_is_marked_as_derived(platform):
    chat = read_one(EXPORTS[platform]("plum pie"))
    assert chat.derived_title == (chat.title == "plum pie")


@pytest.mark.parametrize(("title", "derived"), [("Why plums? " * 9, True), ("Fruit", False)])
def test_a_platforms_title_is_derived_where_it_repeats_the_prompt(title, derived):
    thread = EXPORTS["perplexity"]("Why plums? " * 9) | {"context_title": title}
    assert read_one(json.dumps(thread)).derived_title is derived
