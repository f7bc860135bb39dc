"""Whole drafts: open a text, Markdown or Word file, check it, move its sentences, and save a copy."""

from sentorder.documents.document import Document, open_document, read_document
from sentorder.documents.findings import Finding
from sentorder.documents.passages import Paragraph, Section
from sentorder.documents.proposals import Proposal

__all__ = ["Document", "Finding", "Paragraph", "Proposal", "Section", "open_document", "read_document"]
