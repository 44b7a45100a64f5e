"""Placing the files that an export's library ties to a conversation, but that no message shows."""

from bisect import bisect_right
from itertools import accumulate

from chatbinder.model import Message, Role
from chatbinder.readers.chatgpt.files import Files
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_str
from chatbinder.readers.shared.times import parse_time
from chatbinder.readers.shared.tree import Tree, grow


def with_library_files(tree: Tree, files: Files) -> Tree:
    """Each file goes to the message that it names or, failing that, to the exchange of its time."""
    entries = list(files.in_library)
    for message_id in tree.messages if files.catalogue.by_message else ():
        entries += files.catalogue.by_message.get(message_id, ())
    entries = [entry for entry in entries if as_str(entry["file_id"]) not in files.shown]
    if not entries or tree.current is None:
        return tree
    path = [tree.messages[tree.current]]
    while path[-1].parent is not None:
        path.append(tree.messages[path[-1].parent])
    path.reverse()
    prompts = [message for message in path if message.role == "user"] or path[:1]
    # Times are out of order here and there, and bisection needs them rising.
    times = list(accumulate((message.time or 0 for message in prompts), max))
    following = {m.parent: m for m in (*tree.messages.values(), *path)}
    for entry in sorted(entries, key=lambda entry: parse_time(entry.get("created_at")) or 0):
        role, time = _maker(entry), parse_time(entry.get("created_at"))
        owner = tree.messages.get(as_str(entry.get("origination_message_id")))
        if owner is None:
            # An upload is stored just before its prompt is sent, and a generated file just after.
            index = bisect_right(times, time - 1 if role == "user" else time) if time else len(prompts)
            owner = prompts[min(index, len(prompts) - 1) if role == "user" else max(index - 1, 0)]
        if role == "assistant" and owner.role == "user":
            owner = _answer_to(owner, following, tree, time)
        generated = entry.get("image_gen_generation_id") or entry.get("library_artifact_type") == "image"
        unnamed, media_type = ("image", "image/png") if generated else ("file", "")
        owner.parts.append(files.part(as_str(entry["file_id"]), {}, unnamed, media_type))
    regrown = grow(tree.messages.values(), tree.current)
    return Tree(regrown.messages, regrown.current, tree.notices)


def _maker(entry: Json) -> Role:
    return (
        "assistant" if entry.get("library_artifact_type") or entry.get("image_gen_generation_id") else "user"
    )


def _answer_to(
    prompt: Message, following: dict[str | None, Message], tree: Tree, time: float | None
) -> Message:
    """A picture can be the whole answer, and then the export has no message for it."""
    after = following.get(prompt.id)
    if after and after.role == "assistant":
        return after
    answer = Message(f"{prompt.id}/files", "assistant", [], prompt.id, time)
    tree.messages[answer.id] = following[prompt.id] = answer
    if after:
        after.parent = answer.id
    if tree.current == prompt.id:
        tree.current = answer.id
    return answer
