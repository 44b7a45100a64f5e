from hypothesis import given
from hypothesis import strategies as st

from chatbinder.model import (
    Artifact,
    Attachment,
    Citation,
    Conversation,
    FileRef,
    Gap,
    Image,
    Message,
    Notice,
    Source,
    Text,
    Thinking,
    ToolCall,
)
from chatbinder.options import Choice, Options
from chatbinder.readers.shared.tree import chain, grow
from chatbinder.transcript import transcribe

MAP, TIDES = Source("https://example.org/map", "Map"), Source("https://example.org/tides", "Tides")


def conversation(tree):
    return Conversation("chatgpt", "c", "Harbour", tree.messages, tree.current)


def reply(*nodes, **options):
    """The transcript of one reply that was stored as several nodes."""
    messages = [Message("", "assistant", parts) for parts in nodes]
    return transcribe(conversation(chain(messages)), Options(**options))


def forked():
    links = [("q", None), ("a1", "q"), ("a2", "q"), ("q2", "a1"), ("a3", "q2")]
    nodes = [Message(id_, "user" if id_[0] == "q" else "assistant", [Text(id_)], up) for id_, up in links]
    return conversation(grow(nodes, "a2"))


def words(transcript):
    return [part.text for turn in transcript.turns for part in turn.parts]


def test_nodes_of_one_reply_share_a_heading_and_one_numbering_of_sources():
    (turn,) = reply(
        [Text("East.", (Citation(4, MAP),))],
        [Text("At six(ish)", (Citation(6, TIDES), Citation(6, Source(MAP.url)), Citation(6, TIDES)))],
    ).turns
    assert [part.text for part in turn.parts] == ["East [1].", "At six [2][1] (ish)"]
    assert turn.sources == [MAP, TIDES]


def test_a_citation_never_reopens_a_code_block():
    text = "```\nx\n```"
    assert words(reply([Text(text, (Citation(len(text), MAP),))])) == [text + "\n\n[1]"]


def test_a_continuation_joins_with_no_separator():
    assert words(reply([Text("light")], [Text("house", continues=True)])) == ["lighthouse"]


def test_a_turn_shows_the_last_version_of_an_artifact():
    versions = [[Artifact("Plan", "one", key="p")], [Artifact("Plan", "two", key="p"), Artifact("Log", "x")]]
    assert words(reply(*versions)) == ["two", "x"]


def test_reasoning_and_tool_details_are_left_out_unless_asked_for():
    parts = [Thinking("hmm"), ToolCall("python", "1+1", "2"), Text("Two.")]
    assert reply(parts).turns[0].parts == [ToolCall("python"), Text("Two.")]
    assert reply(parts, reasoning=True, tool_details=True).turns[0].parts == parts


def test_a_reply_that_held_only_reasoning_says_that_it_has_no_answer():
    transcript = reply([Thinking("hmm")])
    assert transcript.turns[0].parts == [Gap(Notice("no_answer"))]
    assert transcript.notices == [Notice("no_answer")]


def test_missing_files_are_warned_of():
    transcript = reply([Image("gull.png"), Attachment("chart.pdf"), Image(url="https://example.org/a.png")])
    assert transcript.notices == [Notice("missing_file", "gull.png"), Notice("missing_file", "chart.pdf")]


def test_a_long_paste_is_printed_in_place():
    paste = Attachment("paste.txt", file=FileRef.of("p", "Ahoy, señor".encode()), pasted=True)
    assert words(reply([paste], files=False)) == ["Ahoy, señor"]


def test_without_files_a_picture_is_listed_and_no_bytes_are_reachable():
    parts = [
        Image("gull.png", file=FileRef.of("g", b"abc")),
        Attachment("a.txt", file=FileRef.of("a", b""), text="x"),
    ]
    assert reply(parts, files=False).turns[0].parts == [Attachment("gull.png", size=3), Attachment("a.txt")]


def test_a_fork_leads_to_the_end_of_each_version():
    (fork,) = transcribe(forked(), Options()).turns[1].forks
    assert (fork.leaves, fork.index) == (("a3", "a2"), 1)
    assert words(transcribe(forked(), Options(), Choice(leaf="a3"))) == ["q", "a1", "q2", "a3"]


def test_other_branches_follow_from_where_they_part():
    transcript = transcribe(forked(), Options(all_branches=True))
    assert words(transcript) == ["q", "a2", "a1", "q2", "a3"]
    assert [turn.opens_branch for turn in transcript.turns] == [None, None, (2, 2), None, None]


def test_turns_can_be_left_out_or_picked():
    assert words(transcribe(forked(), Options(), Choice("a3", omitted=frozenset({"q"})))) == [
        "a1",
        "q2",
        "a3",
    ]
    assert words(transcribe(forked(), Options(), Choice("a3", only=frozenset({"q2"})))) == ["q2"]
    assert words(transcribe(forked(), Options(answers_only=True), Choice("a3"))) == ["a1", "a3"]


@st.composite
def trees(draw, cycles=False):
    """Shuffled nodes, some hidden, with times that say nothing of their order."""
    count = draw(st.integers(1, 25))
    nodes = []
    for number in range(count):
        parent = draw(st.integers(-1, count if cycles else number - 1))
        parts = [] if draw(st.integers(0, 3)) == 0 else [Text(f"n{number}")]
        role = draw(st.sampled_from(["user", "assistant"]))
        nodes.append(Message(f"n{number}", role, parts, f"n{parent}", draw(st.none() | st.floats(1e9, 2e9))))
    return draw(st.permutations(nodes)), draw(st.sampled_from(nodes)).id


@given(trees())
def test_for_any_tree_the_transcript_is_exactly_the_chosen_path(drawn):
    nodes, at = drawn
    current = at
    by_id = {node.id: node for node in nodes}
    expected = []
    while at in by_id:
        expected[:0] = [at] * bool(by_id[at].parts)
        at = by_id[at].parent
    tree = grow(nodes, current)
    if expected:
        transcript = transcribe(conversation(tree), Options())
        assert words(transcript) == expected
        roles = [turn.role for turn in transcript.turns]
        assert all(roles[index] != roles[index + 1] for index in range(len(roles) - 1))
    else:
        assert (tree.current is None) == (not any(node.parts for node in nodes))


@given(trees(cycles=True))
def test_even_with_cycles_every_branch_together_holds_each_message_once(drawn):
    nodes, current = drawn
    expected = sorted(node.id for node in nodes if node.parts)
    assert (
        sorted(words(transcribe(conversation(grow(nodes, current)), Options(all_branches=True)))) == expected
    )


def test_a_chosen_version_shows_what_a_newer_export_added_to_it():
    said = [("a", "user", None), ("b", "assistant", "a"), ("c", "assistant", "a"), ("d", "user", "b")]
    tree = grow([Message(id_, role, [Text(id_)], parent) for id_, role, parent in said], "c")
    conversation = Conversation("chatgpt", "c1", "Knots", tree.messages, tree.current)
    assert [turn.id for turn in transcribe(conversation, Options(), Choice("b")).turns] == ["a", "b", "d"]
