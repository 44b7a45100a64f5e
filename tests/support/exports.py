"""Small invented exports, for tests of how files are opened."""

import html


def chat(title, words="Which knot holds?"):
    """A ChatGPT conversation."""
    message = {"id": "u", "author": {"role": "user"}, "content": {"content_type": "text", "parts": [words]}}
    return {
        "title": title,
        "id": f"id-{title}",
        "current_node": "u",
        "mapping": {"u": {"id": "u", "parent": None, "message": message}},
        "safe_urls": [{"title": "first"}, {"title": "second"}],
    }


def chats(titles="ABC"):
    return [chat(title) for title in titles]


MESSAGE_LIST = [
    {"role": "user", "content": "Sample input"},
    {"role": "assistant", "content": "Sample output"},
]

PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000b4944415478da636000020000050001e9fadcd80000000049454e44ae426082"
)


def activity(
    prompt="Why is the sea salty?", time="2026-08-03T09:15:02Z", answer="<p>Rivers.</p>", link="", **more
):
    """A record of Takeout's Gemini log."""
    record = {"header": "Gemini Apps", "title": f"Prompted {prompt}", "time": time}
    if answer:
        record["safeHtmlItem"] = [{"html": answer}]
    if link:
        record["details"] = [{"url": f"https://gemini.google.com/app/{each}"} for each in link.split()]
    return record | more


def card(
    prompt="Why is the sea salty?",
    date="Aug 3, 2026, 11:15:02\u202fAM CEST",
    answer="<p>Rivers.</p>",
    link="",
    lines=(),
    verb="Prompted\u00a0",
    product="Gemini Apps",
    beside="",
):
    """The same in the log's HTML form."""
    body = "<br>".join([verb + html.escape(prompt).replace("\n", "<br>"), *lines, date, answer])
    footer = f'<a href="https://gemini.google.com/app/{link}">chat</a>' if link else ""
    return (
        '<div class="outer-cell mdl-cell"><div class="mdl-grid"><div class="header-cell">'
        f'<p class="mdl-typography--title">{product}<br></p></div>'
        f'<div class="content-cell mdl-typography--body-1">{body}<br></div>'
        f'<div class="content-cell mdl-typography--text-right">{beside}</div>'
        f'<div class="content-cell mdl-typography--caption"><b>Products:</b>{footer}</div></div></div>'
    )


def activity_page(*cards):
    styles = ".outer-cell{margin:0}" * 7000
    return f"<html><head><style>{styles}</style></head><body><div>{''.join(cards)}</div></body></html>"
