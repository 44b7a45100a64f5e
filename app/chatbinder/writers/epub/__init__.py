"""EPUB 3: the HTML writer's markup, a file to each conversation, with a stylesheet that e-readers know."""
