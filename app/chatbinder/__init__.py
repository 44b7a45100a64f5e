"""Chatbinder turns AI chat exports into documents."""
