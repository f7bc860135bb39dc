"""Whole drafts: open a text, Markdown or Word file, check it, move its sentences, and save a copy."""

from sentorder.documents.document import Document, Finding, open_document, read_document
from sentorder.documents.passages import Paragraph, Section

__all__ = ["Document", "Finding", "Paragraph", "Section", "open_document", "read_document"]
