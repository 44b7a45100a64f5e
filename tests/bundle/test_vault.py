"""Keeping a vault of notes in step."""

import re

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from tests.bundle.folders import WaitingFolder, documents_in, export
from tests.support.chatgpt import START, chat, example_zip, export_zip, fork, png, upload

MANIFEST = ".chatbinder-manifest"
NOTE = "Kite knots.md"


def sync(vault, content, **options):
    return export(vault, content, **{"notes": True, "name_pattern": "{title}", **options})


def is_within(some, more):
    rest = iter(more)
    return all(one in rest for one in some)


class Vault(RuleBasedStateMachine):
    """Three conversations go on while a person works on their notes."""

    def __init__(self):
        super().__init__()
        self.files = WaitingFolder()
        self.lengths, self.titles = [1, 2, 2], ["Kites", "Kites", "Tides"]
        self.history, self.count = [], 0
        # By conversation: the most messages that it was exported with. By path: whose note it is.
        self.exported, self.notes = {}, {}
        # By path: the messages that the person took out.
        self.erased = {}
        # Conversations whose deletion the manifest can know of.
        self.recorded = set()

    def fresh(self):
        self.count += 1
        return f"mine{self.count}x"

    def pick(self, number):
        return sorted(self.notes)[number % len(self.notes)]

    @rule(which=st.integers(0, 2), more=st.integers(1, 2), renamed=st.booleans())
    def go_on(self, which, more, renamed):
        self.lengths[which] += more
        self.titles[which] += "!" * renamed

    @rule(older=st.sampled_from([0, 0, 0, 1, 2]), only=st.sampled_from([None, None, 0, 1]))
    def export(self, older, only):
        self.history.append((list(self.lengths), list(self.titles)))
        lengths, titles = self.history[max(len(self.history) - 1 - older, 0)]
        chosen = [n for n in range(3) if only in (None, n)]
        before = documents_in(self.files)
        sync(
            self.files,
            [
                chat(
                    *(f"said{n}-{m}x" for m in range(lengths[n])),
                    id=f"c{n}",
                    title=titles[n],
                    start=START + n,
                )
                for n in chosen
            ],
        )
        after = documents_in(self.files)
        made = {path: int(re.search(rb'id: "c(\d)', after[path])[1]) for path in after.keys() - before}
        assert sorted(made.values()) == sorted(set(chosen) - self.recorded - set(self.notes.values()))
        self.notes |= made
        self.recorded |= set(chosen)
        for path, data in before.items():
            if b"mine" in data or self.erased.get(path):
                theirs = [
                    line
                    for line in data.splitlines()
                    if not line.startswith((b"updated", b"chatb", b"models"))
                ]
                assert is_within(theirs, after[path].splitlines())
        for path, n in self.notes.items():
            said = [int(m) for m in re.findall(rb"said\d-(\d+)x", after[path])]
            had = [int(m) for m in re.findall(rb"said\d-(\d+)x", before.get(path, b""))]
            due = range(lengths[n]) if n in chosen else ()
            assert said == sorted({*had, *due} - self.erased.get(path, set()))

    @precondition(lambda self: self.notes)
    @rule(number=st.integers(0, 9), place=st.integers(0, 99))
    def write_a_line(self, number, place):
        path = self.pick(number)
        lines = self.files[path].splitlines(keepends=True)
        body = 1 + max(at for at, line in enumerate(lines) if line.strip() == b"---")
        lines.insert(body + place % (len(lines) - body + 1), f"{self.fresh()} #idea\n".encode())
        self.files[path] = b"".join(lines)

    @precondition(lambda self: self.notes)
    @rule(number=st.integers(0, 9))
    def edit_properties_as_obsidian_does(self, number):
        path = self.pick(number)
        data = re.sub(rb'(?m)^(\w+): "(.*)"', rb"\1: \2", self.files[path])
        data = re.sub(rb'(?m)^(\w+): \["(.*)"\]', rb"\1:\n  - \2", data)
        self.files[path] = data.replace(b"tags:\n", f"{self.fresh()}: 5\ntags:\n  - mine\n".encode())

    @precondition(lambda self: self.notes)
    @rule(number=st.integers(0, 9))
    def erase_the_last_message(self, number):
        path = self.pick(number)
        if said := re.findall(rb"said\d-(\d+)x", self.files[path]):
            self.files[path] = re.sub(rb"said\d-%sx" % said[-1], b"", self.files[path])
            self.erased[path] = self.erased.get(path, set()) | {int(said[-1])}

    @precondition(lambda self: self.notes)
    @rule(number=st.integers(0, 9), folder=st.sampled_from(["", "a/", "a/b/"]), keep=st.booleans())
    def move_or_copy(self, number, folder, keep):
        old, new = self.pick(number), f"{folder}{self.fresh()}.md"
        self.files[new], self.notes[new] = self.files[old], self.notes[old]
        self.erased[new] = self.erased.get(old, set())
        if not keep:
            self.forget(old)

    @precondition(lambda self: self.notes)
    @rule(number=st.integers(0, 9))
    def delete(self, number):
        path = self.pick(number)
        self.files[f".trash/{path}"] = self.files[path]
        self.forget(path)

    @rule()
    def lose_the_manifest(self):
        self.files.pop(MANIFEST, None)
        self.recorded = set()

    def forget(self, path):
        del self.files[path], self.notes[path]
        self.erased.pop(path, None)


TestVault = Vault.TestCase
TestVault.settings = settings(max_examples=60, stateful_step_count=25, derandomize=True, deadline=None)


@pytest.fixture
def vault():
    files = WaitingFolder()
    sync(files, [chat("Which knot?", "A hitch.")])
    return files


def test_a_note_has_properties_no_export_time_and_a_place_in_the_index(tmp_path):
    sync(tmp_path, [chat("Hi", "# Knots\n\nText", title="C# [draft] 100%% ^1|2", gizmo_id="g-p-7")], later=5)
    ((name, data),) = documents_in(tmp_path).items()
    assert name == "C (draft) 100 1 2.md"
    assert re.findall(r"(?m)^(\w+): ", data.decode()) == [
        *("id", "title", "aliases", "tags", "platform", "project", "models", "url", "created", "updated"),
        "chatbinder",
    ]
    assert b"\n### Knots\n" in data
    assert b"2026" not in data
    assert "- [[C (draft) 100 1 2]]" in (tmp_path / "chatbinder-index.md").read_text()


def test_a_second_run_changes_no_file(tmp_path):
    sync(tmp_path, example_zip())
    before = {path: path.stat().st_ino for path in tmp_path.rglob("*")}
    assert sync(tmp_path, example_zip(), later=90_000).changes == {"unchanged": 3}
    assert {path: path.stat().st_ino for path in tmp_path.rglob("*")} == before


def test_a_deleted_note_comes_back_only_when_asked(vault):
    del vault[NOTE]
    report = sync(vault, [chat("Which knot?", "A hitch.", "Why?")])
    assert (report.changes, report.converted, report.notices[0].code) == (
        {"left_alone": 1},
        1,
        "notes_deleted",
    )
    assert b"Kite" not in vault["chatbinder-index.md"]
    vault[NOTE] = b"My own page"
    sync(vault, [chat("Which knot?", "A hitch.", "Why?")], restore=True)
    assert [b"Why?" in data for _, data in sorted(documents_in(vault).items())] == [True, False]


@pytest.mark.parametrize(
    "edit",
    [
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"caf\xe9",
        lambda data: data.partition(b"\n---\n")[2],
        lambda data: re.sub(rb"(?m)^chatbinder.*\n", b"", data).replace(b'"c1"', b"'c1' # keep"),
        lambda data: re.sub(rb"(?m)^updated.*", b"updated: never", data),
    ],
    ids=["saved on Windows", "no properties", "no marks", "a property of ours"],
)
def test_new_messages_reach_a_note_however_it_was_saved(vault, edit):
    vault[NOTE] = edited = edit(vault[NOTE])
    for _ in range(2):
        sync(vault, [chat("Which knot?", "A hitch.", "Why?")])
    theirs = [line for line in edited.splitlines() if not re.match(rb'chatbinder|updated: "', line)]
    assert is_within(theirs, vault[NOTE].splitlines())
    assert [vault[NOTE].count(said) for said in (b"A hitch.", b"Why?")] == [1, 1]
    assert list(documents_in(vault)) == [NOTE]


def test_a_regenerated_answer_is_added_and_the_first_one_stays(vault):
    sync(vault, [chat("Which knot?", fork(["A hitch."], ["A bend."]))])
    assert re.search(rb"A hitch\..*Another version.*A bend\.", vault[NOTE], re.DOTALL)


def test_an_answer_that_was_unfinished_is_completed(vault):
    vault[NOTE] += b"\nMine\n"
    for _ in range(2):
        sync(vault, [chat("Which knot?", "A hitch. Or a bend.")], times=False)
    assert vault[NOTE].count(b"Or a bend.") == 1


def test_pictures_are_linked_from_where_the_note_now_is(vault):
    vault["a/b/Moved.md"] = vault.pop(NOTE) + b"Mine"
    longer = chat("Which knot?", "A hitch.", upload("This?", "file-k", "knot.png"))
    sync(vault, export_zip([longer], {"file-k.dat": png()}))
    assert re.search(r"!\[.*\]\(\.\./\.\./(assets/.*)\)", vault["a/b/Moved.md"].decode())[1] in vault


@pytest.mark.parametrize("front_matter", [False, True])
def test_a_plain_transcript_becomes_the_note(front_matter):
    export(files := WaitingFolder(), [chat("Which knot?", "A #1 [[hitch]].")], front_matter=front_matter)
    sync(files, [chat("Which knot?", "A #1 [[hitch]].", "Why?")])
    (data,) = documents_in(files).values()
    assert [data.count(said) for said in (b"hitch", b"Why?", b"\nid:", b"\ntags:")] == [1] * 4


def test_redacting_warns_of_a_note_that_it_may_not_rewrite(vault):
    chats, options = [chat("Which knot?", "A hitch.")], {"redact": True, "redact_words": ("hitch", "c1")}
    assert sync(vault, chats, **options).notices == []
    assert b"hitch" not in vault[NOTE]
    sync(vault, chats)
    vault[NOTE] += b"Mine"
    assert [notice.code for notice in sync(vault, chats, **options).notices] == ["unredacted_files"]
    assert list(documents_in(vault)) == [NOTE]


def test_listing_one_more_word_repeats_no_answer_and_warns_of_the_edited_note():
    vault = WaitingFolder()
    sync(vault, [chat("Which knot?", "Holt likes a hitch.")], redact=True)
    vault[NOTE] += b"Mine"
    later = [chat("Which knot?", "Holt likes a hitch.", "Why?")]
    report = sync(vault, later, redact=True, redact_words=("Holt",))
    assert [vault[NOTE].count(said) for said in (b"hitch", b"Why?")] == [1, 1]
    assert [notice.code for notice in report.notices] == ["unredacted_files"]


def test_a_later_conversation_takes_no_placeholder_from_an_edited_note():
    vault = WaitingFolder()
    june = chat("Ask ada@example.org")
    sync(vault, [june], redact=True)
    vault[NOTE] += b"Mine"
    sync(vault, [june, chat("Ask bob@example.org", id="c2", title="Bob", start=START + 9e6)], redact=True)
    assert ("EMAIL-1" in vault[NOTE].decode(), "EMAIL-2" in vault["Bob.md"].decode()) == (True, True)


def test_a_page_of_the_persons_with_the_same_short_id_is_not_taken_for_the_note():
    files = WaitingFolder({"Mine.md": (page := b"---\nid: c1\n---\nMine")})
    sync(files, [chat("Which knot?")])
    assert (files["Mine.md"], NOTE in files) == (page, True)


@pytest.mark.parametrize("remark", [b"", b" is the best"])
def test_the_index_is_renewed_without_a_manifest_unless_it_was_annotated(vault, remark):
    del vault[MANIFEST]
    vault["chatbinder-index.md"] = index = vault["chatbinder-index.md"].rstrip() + remark + b"\n"
    sync(vault, [chat("Which knot?", "A hitch."), chat("When?", id="c2", title="Tides")])
    assert (vault["chatbinder-index.md"] == index) == ("chatbinder-index (2).md" in vault) == bool(remark)
