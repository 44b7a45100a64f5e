"""Invented chat pages in each site's markup, and the files that browsers save them as."""
# ruff: noqa: E501 (a break in the markup would change it)

import base64
import plistlib
import quopri

CHAT_ID = "0f8e6c4a-1111-4222-8333-444455556666"
SECRETS = ("Divorce lawyers", "Ada Quill", "ada@example.org", "eyJtoken")
PROMPT = "Why does a kite_fly *here*?\n  Be brief."
CODE = 'def lift(v):\n    return v < 2 and "low"\n\nlift(3)'
ANSWER = f"Lift is \\(L_1\\), **roughly**:\n\n\\[ \\frac{{v^2}}{{2}} \\]\n\n```python\n{CODE}\n```"

_CODE = CODE.replace("<", "&lt;")
_LINES = _CODE.split("\n")
_COPY = "<button><svg><title>Icon</title><path d='M0'/></svg>Copy</button>"


def katex(tex, display=False, annotation='<annotation encoding="application/x-tex">{}</annotation>'):
    formula = (
        '<span class="katex"><span class="katex-mathml"><math>'
        + annotation.format(tex).join(["<semantics><mi>drawn</mi>", "</semantics>"])
        + '</math></span><span class="katex-html" aria-hidden="true">drawn</span></span>'
    )
    return f'<span class="katex-display">{formula}</span>' if display else formula


def _bare(tex, display=False):
    block = ' display="block"' * display
    return f'<span class="katex"><math{block}><mrow><mi>drawn</mi></mrow>{tex}</math></span>'


def _data_math(tex, display=False):
    tag, kind = ("div", "block") if display else ("span", "inline")
    return f'<{tag} class="math-{kind}" data-math="{tex}"><span class="katex">drawn</span></{tag}>'


def _math_source(tex, display=False):
    drawn = f'<span class="katex{"-display" * display}">drawn</span>'
    return f'<span role="math" data-math-source="{tex}">{drawn}</span>'


def prose(code, math=katex):
    half = math("\\frac{v^2}{2}", True)
    return f"<p>Lift is {math('L_1')}, <strong>roughly</strong>:</p>{half}{code}"


def page(body, title="Kites", address="", head=""):
    saved = f"<!-- saved from url=({len(address):04}){address} -->" if address else ""
    return f"""<!DOCTYPE html>{saved}<html><head><meta charset="utf-8"><title>{title}</title>{head}
<style>p {{ color: red }}</style><script id="client-bootstrap" type="application/json">{{"accessToken": "eyJtoken"}}</script></head>
<body><div class="group/sidebar-wrapper"><nav><a href="/c/2">Divorce lawyers</a></nav>
<div class="sidebar"><p>Ada Quill</p><p>ada@example.org</p></div>
<main>{body}<form><textarea>Ask</textarea></form></main></div></body></html>"""


def chatgpt_turn(number, role, inside):
    return f"""<section data-testid="conversation-turn-{number}" data-turn="{role}">
<h5 class="sr-only">Someone said:</h5><div data-message-author-role="{role}" data-message-id="m{number}"
 data-message-model-slug="gpt-5"><div class="{"whitespace-pre-wrap" if role == "user" else "markdown"}"
>{inside}</div></div>{_COPY}</section>"""


def chatgpt(answer, prompt=PROMPT):
    return chatgpt_turn(1, "user", prompt) + chatgpt_turn(2, "assistant", answer)


_PLAIN = (
    f'<pre><div><span>python</span>{_COPY}</div><code class="hljs language-python">{_CODE}\n</code></pre>'
)
_EDITOR = (
    f'<pre><div>Python{_COPY}</div><pre class="cm-content"><span>{"<br>".join(_LINES)}</span></pre></pre>'
)
_DIVS = "".join(f"<div>{line or '<br>'}</div>" for line in _LINES)
_MONACO = "".join(
    f'<div class="view-line" style="top:{20 * at}px;height:20px">{line.replace(" ", "&nbsp;")}</div>'
    for at, line in reversed(list(enumerate(_LINES)))
)
_GEMINI_LINES = "".join(
    f'<p class="query-text-line"> {line.replace("  ", "&nbsp;&nbsp;")} </p>' for line in PROMPT.split("\n")
)
_CLAUDE_CODE = f'<div class="group/copy">{_COPY}<div>python</div><pre><code>{_CODE}</code></pre></div>'
_DEEPSEEK_CODE = (
    f'<div class="md-code-block"><div><span>python</span><div>Copy</div></div><pre>{_CODE}</pre></div>'
)
_GEMINI_CODE = (
    f"<code-block><div><span>Python</span>{_COPY}</div><pre><code>{_CODE}</code></pre></code-block>"
)
_BLOCK = f'<div data-markdown-copy="code-block">{_COPY}<div data-language="python">{_DIVS}</div></div>'
_GROK_CODE = f'<div data-testid="code-block"><span>python</span>{_COPY}<pre><code>{_CODE}</code></pre></div>'
_COPILOT_CODE = f'<div data-copy="false"><span class="capitalize">Python</span></div><pre>{_CODE}</pre>'
_PPLX_CODE = (
    f'<pre><div>{_COPY}<div data-testid="code-language-indicator">python</div><code>{_CODE}</code></pre>'
)
_QWEN_CODE = f'<pre><div>python</div><div>1</div><div class="view-lines">{_MONACO}</div></pre>'
_KIMI_CODE = f'<div class="segment-code"><header>Python<div>Copy</div></header><pre>{_CODE}</pre></div>'

# By era: the platform, the chat's address, the tab's title and the chat.
SITES = {
    "chatgpt-2023": (
        "chatgpt",
        "https://chat.openai.com/chat/",
        "Kites",
        f"""<div class="group w-full"><img alt="Ada Quill" src="me.png"><div class="whitespace-pre-wrap"
>{PROMPT}</div><span>1 / 2</span></div><div class="group w-full bg-gray-50"><div class="markdown"
>{prose(_PLAIN)}</div></div>""",
    ),
    "chatgpt-2024": ("chatgpt", "https://chatgpt.com/c/", "Kites", chatgpt(prose(_PLAIN))),
    "chatgpt-2026": ("chatgpt", "https://chatgpt.com/g/g-p-1/c/", "ChatGPT - Kites", chatgpt(prose(_EDITOR))),
    "chatgpt-late-2026": (
        "chatgpt",
        "https://chatgpt.com/c/",
        "Kites",
        f"""<div data-turn-key="k"><div data-chatgpt-search-unit-key="k:0:user"><div class="whitespace-pre-wrap"
>{PROMPT}</div></div><div data-chatgpt-search-unit-key="k:2:assistant"><h4>ChatGPT said:</h4>
<div data-markdown-text-style="assistant-message">{prose(_BLOCK, _math_source)}</div></div></div>""",
    ),
    "chatgpt-signed-out": (
        "chatgpt",
        "https://chatgpt.com/uc/",
        "Kites",
        f"""<ol><li data-message-role="user"><h4 data-message-attribution>You said:</h4><button><p data-user-message-copy
>{PROMPT}</p></button></li><li data-message-role="assistant"><div data-assistant-markdown-root>
<div data-assistant-reasoning-summary>Worked for 2s</div>{prose(_PLAIN)}</div>{_COPY}</li></ol>""",
    ),
    "claude-2024": (
        "claude",
        "https://claude.ai/chat/",
        "Kites - Claude",
        f"""<div>AQ</div><div class="font-user-message"><p>{PROMPT}</p></div>
<div class="font-claude-message">{prose(_PLAIN)}</div>""",
    ),
    "claude-2026": (
        "claude",
        "https://claude.ai/chat/",
        "Kites - Claude",
        f"""<div role="article" aria-posinset="1" aria-setsize="2"><div data-testid="user-message"><p>{PROMPT}</p>
</div></div><div role="article" aria-posinset="2" aria-setsize="2"><div class="font-claude-response">
<h2 class="sr-only">Claude responded: Lift is</h2><div class="standard-markdown">{prose(_CLAUDE_CODE)}</div>
</div></div>""",
    ),
    "gemini": (
        "google-gemini",
        "https://gemini.google.com/u/1/app/",
        "Google Gemini",
        f"""<span data-test-id="conversation-title">Kites</span><div class="conversation-container"><user-query>
<div class="query-text"><span class="cdk-visually-hidden">You said</span>{_GEMINI_LINES}</div></user-query>
<model-response><model-thoughts><button>Show thinking</button></model-thoughts><message-content>
<div class="markdown">{prose(_GEMINI_CODE, _data_math)}</div></message-content></model-response></div>""",
    ),
    "deepseek": (
        "deepseek",
        "https://chat.deepseek.com/a/chat/s/",
        "Kites - DeepSeek",
        f"""<div class="ds-message"><div class="fbb737a4">{PROMPT}</div></div>
<div class="ds-message"><div class="ds-markdown">{prose(_DEEPSEEK_CODE)}</div></div>""",
    ),
    "deepseek-renamed": (
        "deepseek",
        "https://chat.deepseek.com/a/chat/s/",
        "Kites - DeepSeek",
        f"""<div class="ds-message"><div class="a1b2c3">{PROMPT}</div></div>
<div class="ds-message"><div class="ds-markdown">{prose(_DEEPSEEK_CODE)}</div></div>""",
    ),
    "grok": (
        "grok",
        "https://grok.com/c/",
        "Kites - Grok",
        f"""<div class="items-end"><div class="message-bubble" data-testid="user-message"><p>{PROMPT}</p></div>
</div><div class="items-start"><div class="message-bubble"><div class="response-content-markdown"
>{prose(_GROK_CODE)}</div></div></div>""",
    ),
    "copilot": (
        "copilot",
        "https://copilot.microsoft.com/chats/",
        "Kites | Microsoft Copilot",
        f"""<div data-content="user-message">{PROMPT}</div>
<div data-content="ai-message">{prose(_COPILOT_CODE)}</div>""",
    ),
    "copilot-365": (
        "copilot",
        "https://m365.cloud.microsoft/chat/conversation/",
        "Kites | Microsoft 365 Copilot",
        f"""<div class="fai-UserMessage"><h5>You said:</h5><div class="fai-UserMessage__message">{PROMPT}</div></div>
<div class="fai-CopilotMessage"><h6>Copilot said:</h6><div class="fai-CopilotMessage__content">{prose(_PLAIN)}</div></div>""",
    ),
    "perplexity-late-2026": (
        "perplexity",
        "https://www.perplexity.ai/session/",
        "Kites",
        f"""<div data-workflow-entry="0"><div data-message-bubble="right"><div class="prose" data-renderer="lm"
><p>{PROMPT}</p></div></div></div><div data-workflow-final-text><h2>Finished</h2>
<div class="prose" data-renderer="lm">{prose(_PPLX_CODE)}</div></div>""",
    ),
    "perplexity": (
        "perplexity",
        "https://www.perplexity.ai/search/",
        "Kites",
        f"""<h1 class="group/query"><span>{PROMPT}</span></h1>
<div id="markdown-content-0"><div class="prose">{prose(_PPLX_CODE)}</div></div>""",
    ),
    "qwen": (
        "qwen",
        "https://chat.qwen.ai/c/",
        "Kites - Qwen",
        f"""<div class="qwen-chat-message-user"><p class="user-message-content">{PROMPT}</p></div>
<div class="qwen-chat-message-assistant">Qwen3<div class="qwen-markdown">{prose(_QWEN_CODE, _bare)}</div></div>""",
    ),
    "kimi": (
        "kimi",
        "https://www.kimi.com/chat/",
        "Kites - Kimi",
        f"""<div class="segment-user"><div class="user-content">{PROMPT}</div><div>Edit</div></div>
<div class="segment-assistant"><div class="markdown">{prose(_KIMI_CODE)}</div></div>""",
    ),
}


def mhtml(html, address, pictures):
    parts = [("text/html", "quoted-printable", address, quopri.encodestring(html.encode()))]
    parts += [("image/png", "base64", at, base64.encodebytes(data)) for at, data in pictures.items()]
    parts.append(("text/html", "quoted-printable", "https://example.org/frame", b"<p>An advert</p>"))
    head = f"From: <Saved by Blink>\nSnapshot-Content-Location: {address}\nMIME-Version: 1.0\n"
    head += 'Content-Type: multipart/related;\n\ttype="text/html";\n\tboundary="B"\n\n'
    form = "--B\nContent-Type: {}\nContent-Transfer-Encoding: {}\nContent-Location: {}\n\n"
    body = b"".join(form.format(*part[:3]).encode() + part[3] + b"\n" for part in parts)
    return (head.encode() + body + b"--B--\n").replace(b"\n", b"\r\n")


def web_archive(html, address, pictures):
    def resource(at, data):
        return {"WebResourceURL": at, "WebResourceData": data}

    archive = {
        "WebMainResource": resource(address, html.encode()),
        "WebSubresources": [resource(*picture) for picture in pictures.items()],
    }
    return plistlib.dumps(archive, fmt=plistlib.FMT_BINARY)
