"""One module for each kind of value that redaction finds in undisguised text.

A leak is worse than a needless placeholder, so a lookalike is spared only where it can hardly be the real
thing. Every repeat is bounded or anchored, and so is every look at the context: scanning is linear.
"""
