"""Plumbing: bytes to text, unpacking, sheets of rows, Word and Excel files, modules inside HTML."""
