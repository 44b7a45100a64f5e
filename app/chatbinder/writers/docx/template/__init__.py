"""A person's own .docx or .dotx. What is wanted of it is parsed and written anew; the rest is never read."""

from chatbinder.locales.labels import Labels, catalogue
from chatbinder.writers.docx.template.reading import read_template
from chatbinder.writers.docx.template.source import UnusableError

__all__ = ["TemplateError", "check_template", "read_template"]


class TemplateError(ValueError):
    """Says, in the person's language, why a file cannot be a template and what to do."""


def check_template(data: bytes, labels: Labels) -> None:
    try:
        read_template(data)
    except UnusableError as error:
        sentence = catalogue(labels.language, "problems")[error.code]
        raise TemplateError(sentence.format(detail=error.detail)) from None
