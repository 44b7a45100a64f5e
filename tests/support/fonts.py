"""The page's fonts, for tests whose result must not depend on the machine's."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from assemble.fonts import fonts
from tests.support.writing import context_for, write_files


@cache
def _folder():
    folder = TemporaryDirectory()
    for name, data in fonts().items():
        Path(folder.name, Path(name).name).write_bytes(data)
    return folder


def font_folder():
    return Path(_folder().name)


def context_with_fonts(**choices):
    context = context_for(**choices)
    context.font_folders, context.system_fonts = (font_folder(),), False
    return context


def typeset(format_name, *transcripts, **choices):
    """The files that the transcripts make with the page's fonts, and the writer's notices."""
    context = context_with_fonts(**choices)
    return write_files(format_name, transcripts, context), context.notices
