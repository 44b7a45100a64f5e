"""From dropped files to streams of values: archives, folders, JSON, CSV and HTML."""
