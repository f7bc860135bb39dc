"""A report for a paper: its tables as LaTeX and Markdown, and its charts as PDF and SVG."""
