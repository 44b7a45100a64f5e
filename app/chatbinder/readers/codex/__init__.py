"""Codex: the rollout files of its command, editor extension and app."""

from chatbinder.readers.codex import rollout
from chatbinder.readers.reader import Reader

READER = Reader("codex", rollout.recognises, rollout.read, rollout.group)
