"""The formats. A writer's module is imported on first use, which keeps start-up short."""

from dataclasses import dataclass
from importlib import import_module

from chatbinder.writers.writer import Context, Writer


@dataclass(frozen=True, slots=True)
class Format:
    extension: str
    media_type: str
    # "module:Class", below this package.
    writer: str
    combines: bool = True
    # Worth several processes.
    slow: bool = False
    # Whether it saves pictures and files beside its document.
    side_files: bool = False
    # Made by Typst, which the small one-file edition lacks.
    typeset: bool = False
    # Whether reasoning is included when the person has not said.
    reasoning: bool = False

    def open(self, context: Context) -> Writer:
        module, _, name = self.writer.partition(":")
        writer: Writer = getattr(import_module(f"{__package__}.{module}"), name)(context)
        return writer


_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

# In the order of the page's list, where each is called by "format.NAME" of its catalogue.
FORMATS = {
    "docx": Format("docx", _WORD, "docx.document:DocxWriter", slow=True),
    "pdf": Format("pdf", "application/pdf", "pdf:PdfWriter", slow=True, typeset=True),
    "md": Format("md", "text/markdown", "markdown.writer:MarkdownWriter", side_files=True),
    "html": Format("html", "text/html", "html:HtmlWriter", slow=True),
    "odt": Format("odt", "application/vnd.oasis.opendocument.text", "odt.document:OdtWriter", slow=True),
    "epub": Format("epub", "application/epub+zip", "epub.book:EpubWriter", slow=True),
    "txt": Format("txt", "text/plain", "text.document:TextWriter", slow=True),
    "png": Format("png", "image/png", "png:PngWriter", combines=False, slow=True, typeset=True),
    "csv": Format("csv", "text/csv", "csv:CsvWriter"),
    "json": Format(
        "json", "application/json", "json.writer:JsonWriter", combines=False, side_files=True, reasoning=True
    ),
    "messages": Format("json", "application/json", "messages:MessagesWriter", combines=False),
    "jsonl": Format("jsonl", "application/jsonl", "jsonl:JsonLinesWriter"),
}
