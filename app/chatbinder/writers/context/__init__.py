"""Context files: lean Markdown for another assistant to read, within a number of words."""
