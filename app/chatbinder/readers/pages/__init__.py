"""Saved and copied pages of chat sites. Each site is described in sites.toml."""
