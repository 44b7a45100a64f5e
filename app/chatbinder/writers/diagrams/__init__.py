"""Mermaid diagrams and SVG artifacts: drawn before a writer starts, and put in place by the layout."""
