"""One reader per platform. `registry` lists them; `scan` finds conversations in dropped files."""
