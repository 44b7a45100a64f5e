"""What readers have in common. A new platform usually needs the first five modules.

    fields         read JSON whose keys may be absent or retyped, and JSON inside a string
    times          any machine spelling of a time
    parts          text, reasoning, placeholders for errors and unknown content, and counts of machine text
    tree           messages as a tree: `chain` for a list, `grow` for parent links
    assemble       the finished conversation, with a title and times where the export has none

When the export has...

    ids            no message ids
    ordering       messages out of order
    files          uploads and pictures: dropped with it, embedded in it, or only named
    sources        search results
    citations      markers in the text that cite them
    splitting      reasoning, pictures or tagged documents inside the text
    tool_calls     calls whose results come later
    tool_talk      tools that ask or show the person something (`assemble` applies it)
    injected       a coding agent's own text among the prompts
    stretches      texts or lists to cut or join
    chat_api       content as the APIs of OpenAI and Anthropic spell it
    patches        documents that later messages edit
    bounded_regex  edits given as regular expressions
    from_html      answers stored as HTML (the `html_` modules are its parts)
    markdown       words or links to write as Markdown, or dead links to remove
    addresses      signed or tracked addresses
"""
