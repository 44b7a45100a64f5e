"""Cases that a reader and a writer must get right together."""

import pytest

from tests.support.exporting import converted, documents, export_all, library_of
from tests.support.reading import json_lines, read_zip

UUID = "0f8e6c4a-1111-4222-8333-444455556666"


def test_a_claude_code_log_keeps_its_fenced_text_and_its_reasoning_closes_no_tag():
    fenced = "```\none\n\n\n\ntwo\n```"
    blocks = [
        {"type": "thinking", "thinking": "Plan.\n\n</details>\n\nGo."},
        {"type": "tool_use", "id": "t", "name": "Clock"},
        {"type": "text", "text": fenced},
    ]
    log = json_lines(
        {"type": role, "uuid": role, "sessionId": "s", "message": {"role": role, "content": content}}
        for role, content in [("user", "List them"), ("assistant", blocks)]
    )
    markdown = converted(log, "md", reasoning=True, tool_details=True).decode()
    assert fenced in markdown
    assert "Clock" in markdown
    assert markdown.count("</details>") == markdown.count("\\</details>") == 1
    assert "&lt;/details&gt;" in converted(log, "html", reasoning=True).decode()


def test_a_perplexity_thread_with_an_endless_title_gets_a_name_that_systems_take():
    thread = {
        "context_uuid": "t",
        "context_title": "🍵" * 900,
        "entries": [{"query": "Tea?", "answer": "Yes."}],
    }
    (name,) = documents(export_all(library_of({"conversations": [thread]}), "md")[0])
    assert len(name.encode()) <= 255


PROJECT = {"uuid": UUID, "name": "Garden", "prompt_template": "Use metres."}
MEMORIES = {"conversations_memory": "Keeps bees."}


@pytest.mark.parametrize(
    "side_files",
    [
        {"projects.json": [PROJECT], "memories.json": [MEMORIES]},
        {f"projects/{UUID}.json": PROJECT, f"memories/{UUID}.json": MEMORIES},
    ],
    ids=["arrays", "objects"],
)
def test_claudes_projects_and_memories_are_accepted_in_both_shapes(side_files):
    chat = {"uuid": "c", "project_uuid": UUID, "chat_messages": [{"sender": "human", "text": "Beds?"}]}
    reading = read_zip(side_files | {"conversations.json": [chat]})
    (conversation,) = (each for each in reading.conversations if not each.kind)
    assert (conversation.project, conversation.instructions, reading.problems) == (
        "Garden",
        "Use metres.",
        [],
    )
    assert "bees" not in repr(conversation)
