"""What the person was shown or typed through a tool: questions, answers, plans, drafts and feedback.

These are conversation, so they leave the call, where only tool details would show them.
"""

import re
from collections.abc import Callable

from chatbinder.model import Artifact, Message, Part, ToolCall
from chatbinder.patterns import regex
from chatbinder.readers.reader import Json
from chatbinder.readers.shared.fields import as_dict, as_dicts, as_list, as_str, dig, embedded_json
from chatbinder.readers.shared.markdown import escaped
from chatbinder.readers.shared.parts import text_parts
from chatbinder.readers.shared.stretches import paragraphs
from chatbinder.readers.shared.tool_calls import Calls
from chatbinder.readers.shared.tree import Tree

_VERSION = regex(r"_v\d+\Z")
_NEVER_SHOWN = ("<tool_use_error>", "InputValidationError")
_FEEDBACK = regex(
    r"(?:The user doesn't want to|Permission for this tool use was denied)[^\n]*?[Tt]he user said:(.*)", re.S
)
_AFTER_FEEDBACK = "\n\nNote: The user's next message may contain"
# Claude Code's words in place of the person's.
_NO_ANSWER = ("The user did not answer", "No response after", "The user wants to clarify these questions")
_ANSWERS = regex(
    r"""\A(?:User\ has\ answered\ your\ questions | Your\ questions\ have\ been\ answered
            | The\ user\ (?:answered|responded)):\s
        | \.\ (?:You\ can\ now\ continue\ with | Read\ the\ answers\ carefully)[^\n"]{0,300}\Z""",
    re.X,
)
_APPROVED_PLAN = regex(r"^## Approved Plan[^\n]*\n", re.M)


def with_tool_talk(tree: Tree, calls: Calls | None) -> Tree:
    """The tree with such words beside their calls, and the person's replies as messages of their own."""
    messages: dict[str, Message] = {}
    ends: dict[str | None, str] = {}
    for message in tree.messages.values():
        message.parent = ends.get(message.parent, message.parent)
        messages[message.id] = message
        if not message.whole_turn and any(map(_may_talk, message.parts)):
            for added in _split(message, calls):
                messages[added.id] = added
                ends[message.id] = added.id
    return Tree(messages, ends.get(tree.current, tree.current), tree.notices)


def _may_talk(part: Part) -> bool:
    return isinstance(part, ToolCall) and (part.is_error or _name(part) in _SHOWN)


def _name(call: ToolCall) -> str:
    return _VERSION.sub("", call.name)


def _split(message: Message, calls: Calls | None) -> list[Message]:
    """Ends `message` at the first reply, and gives the messages that then follow it."""
    parts, message.parts = message.parts, []
    run = [message]
    for part in parts:
        if run[-1].role != message.role:
            id_ = f"{message.id}/{len(run)}"
            run.append(Message(id_, message.role, [], run[-1].id, model=message.model))
        run[-1].parts.append(part)
        if not isinstance(part, ToolCall) or not _may_talk(part) or part.output.startswith(_NEVER_SHOWN):
            continue
        given = as_dict(embedded_json(part.input))
        if show := _SHOWN.get(_name(part)):
            run[-1].parts += show(given, part.output)
        if reply := text_parts(_reply(part, given)):
            # The reply can be left out of an export, so no copy of it stays with the call.
            part.output = ""
            time = calls.result_time(part) if calls else None
            run.append(Message(f"{message.id}/{len(run)}", "user", reply, run[-1].id, time))
    return run[1:]


def _questions(given: Json, _output: str) -> list[Part]:
    blocks = []
    for question in as_list(given.get("questions")) or [given]:
        options = "\n".join(map(_option, as_list(dig(question, "options"))))
        blocks += [_asked(question), options]
    return text_parts(paragraphs(blocks))


def _asked(question: object) -> str:
    return as_str(dig(question, "question") or dig(question, "title") or question)


def _option(option: object) -> str:
    label, description = as_str(dig(option, "label") or option), as_str(dig(option, "description"))
    return f"- {label}: {description}" if description else f"- {label}"


def _drafts(given: Json, _output: str) -> list[Part]:
    blocks = []
    for draft in as_dicts(given.get("variants")) or [given]:
        heading = ": ".join(filter(None, (escaped(as_str(draft.get(key))) for key in ("label", "subject"))))
        blocks += [heading and f"**{heading}**", as_str(draft.get("body"))]
    return text_parts(paragraphs(blocks))


def _plan(given: Json, output: str) -> list[Part]:
    """The person can edit a plan before approving it, and the result then has their version."""
    approved = _APPROVED_PLAN.search(output)
    return text_parts(output[approved.end() :] if approved else given.get("plan"))


def _checklist(given: Json, _output: str) -> list[Part]:
    """It is sent again whenever a step is ticked off, so it is a document with versions."""
    lines = [
        ("- [x] " if step.get("status") == "completed" else "- [ ] ")
        + as_str(step.get("step") or step.get("content"))
        for step in as_dicts(given.get("plan") or given.get("todos"))
    ]
    text = "\n\n".join([as_str(given.get("explanation")), "\n".join(lines)]).strip()
    return [Artifact("", text, key="checklist")] if lines else []


def _note(given: Json, _output: str) -> list[Part]:
    return text_parts(given.get("message"))


# By a tool's name, less any version. Each is given the call's input and its result.
_SHOWN: dict[str, Callable[[Json, str], list[Part]]] = {
    "AskUserQuestion": _questions,
    "ask_user_input": _questions,
    "request_user_input": _questions,
    "request_user_input_async": _questions,
    "message_compose": _drafts,
    "ExitPlanMode": _plan,
    "exit_plan_mode": _plan,
    "TodoWrite": _checklist,
    "update_plan": _checklist,
    "SendUserMessage": _note,
}


def _reply(call: ToolCall, given: Json) -> str:
    questions = as_dicts(given.get("questions"))
    if call.is_error:
        feedback = _FEEDBACK.match(call.output)
        words = feedback[1].partition(_AFTER_FEEDBACK)[0].strip() if feedback else ""
    elif call.name == "AskUserQuestion":
        words = _quoted_answers(_ANSWERS.sub("", call.output.strip()), list(map(_asked, questions)))
    elif call.name == "request_user_input":
        words = _keyed_answers(as_dict(dig(embedded_json(call.output), "answers")), questions)
    else:
        return ""
    return "" if words.startswith(_NO_ANSWER) else words


def _quoted_answers(listed: str, questions: list[str]) -> str:
    """From `"question"="answer", …`. Nothing in it is escaped, so only the questions tell where it parts."""
    asked = "|".join(re.escape(question) for question in questions if question)
    before, *pieces = re.split(rf'(?:\A|, )"({asked})"="', listed)
    # A note or a preview follows an answer's closing quote.
    answers = [
        re.sub(r'"(?:\Z| (?=(?:user )?notes: |selected preview:))', "\n", each) for each in pieces[1::2]
    ]
    return f"{before}\n\n{answers_text(list(zip(pieces[::2], answers, strict=True)))}".strip()


def _keyed_answers(answers: Json, questions: list[Json]) -> str:
    by_id = {as_str(question.get("id")): question for question in questions}
    pairs = []
    for id_ in dict.fromkeys([*by_id, *answers]):
        chosen = (as_str(each).removeprefix("user_note: ") for each in as_list(dig(answers, id_, "answers")))
        # The screen masks a secret as it is typed.
        if not (dig(by_id, id_, "isSecret") or dig(by_id, id_, "is_secret")):
            pairs.append((_asked(by_id.get(id_)), "\n".join(chosen)))
    return answers_text(pairs)


def answers_text(pairs: list[tuple[str, str]]) -> str:
    """Answers, each under its question where there are several."""
    blocks = (
        f"{question}\n{answer.strip()}" if len(pairs) > 1 else answer for question, answer in pairs if answer
    )
    return "\n\n".join(map(str.strip, blocks))
