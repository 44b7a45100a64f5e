"""Markdown as chat apps show it: CommonMark with tables, tasks, footnotes, math and citations.

markdown-it-py finds the blocks. Inline content is read here, straight into the tree, because that library's
inline pass is where its time goes, and parsing is the slowest step of most exports.
"""
