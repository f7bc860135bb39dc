"""Plumbing: bytes to text, unpacking, sheets of rows, Word, Excel, PDF and Markdown files, modules inside HTML."""
