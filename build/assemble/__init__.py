"""Puts the site together from the source and the pinned packages."""
