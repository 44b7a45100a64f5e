"""Running a writer on invented transcripts."""

from chatbinder.locales import Labels, regional_clock
from chatbinder.model import Text
from chatbinder.options import Options
from chatbinder.transcript.turns import Transcript, Turn
from chatbinder.writers.registry import FORMATS
from chatbinder.writers.writer import Context

# 2026-09-19 14:10 UTC
NOW = 1789827000.0


def talk(*said, title="Kite knots"):
    """A transcript whose turns alternate from the user. Each is a string or a list of parts."""
    turns = [
        Turn(f"m{n}", ("user", "assistant")[n % 2], [Text(turn)] if isinstance(turn, str) else turn)
        for n, turn in enumerate(said)
    ]
    return Transcript("chatgpt", "c1", title, turns)


def context_for(**choices):
    options = Options(**{"time_zone": "UTC", **choices})
    clock = regional_clock(options.region or options.language, options.time_zone)
    return Context(options, Labels(options.language), clock, NOW)


def write_files(format_name, transcripts, context):
    writer = FORMATS[format_name].open(context)
    steps = [step for transcript in transcripts for step in writer.add(transcript)]
    steps += writer.finish()
    return [step for step in steps if isinstance(step, bytes)]


def write(format_name, *transcripts, **choices):
    """The one file that the transcripts make, and the writer's notices."""
    context = context_for(**choices)
    (data,) = write_files(format_name, transcripts, context)
    return data, context.notices
