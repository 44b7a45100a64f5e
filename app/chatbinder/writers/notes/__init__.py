"""Notes for Obsidian and Logseq: Markdown that a later export can find and add to."""
