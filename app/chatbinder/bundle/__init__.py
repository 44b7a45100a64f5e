"""An export as a whole: its files' names, pictures beside them, the report and the index."""

from chatbinder.bundle.export import Export
from chatbinder.bundle.report import Report
from chatbinder.bundle.sinks import DownloadSink, Sink

__all__ = ["DownloadSink", "Export", "Report", "Sink"]
