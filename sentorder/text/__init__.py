"""Pasted text and files to items and documents."""
