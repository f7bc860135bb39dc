"""Guidelines in Markdown, as a tree from which a page builds elements. No HTML passes, and nothing is fetched."""

import re
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

Node = str | list[Any]  # a text, or a tag, its attributes and then its children

# Without these rules, HTML and a line such as "[1]: source" stay as they were typed.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("reference")
_ADDRESS = re.compile(r"(?i)https?://|mailto:")
_DEEPEST = 30


@lru_cache(64)
def markdown_tree(text: str) -> list[Node]:
    """Every line break is kept, as in plain text."""
    try:
        return _children(SyntaxTreeNode(_PARSER.parse(text)), 0)
    except RecursionError:  # hundreds of asterisks on end
        return [["pre", {}, text]]


def _children(parent: SyntaxTreeNode, depth: int) -> list[Node]:
    return [node for child in parent.children for node in _nodes(child, depth + 1)]


def _nodes(node: SyntaxTreeNode, depth: int) -> list[Node]:
    if node.type == "text":
        return [node.content]
    if node.type in ("softbreak", "hardbreak"):
        return [["br", {}]]
    if node.type in ("code_inline", "code_block", "fence"):
        return [["code" if node.type == "code_inline" else "pre", {}, node.content]]
    children = _children(node, depth)
    if node.type in ("link", "image"):  # a picture becomes a link to it
        address = str(node.attrs.get("href") or node.attrs.get("src"))
        link = {"href": address, "target": "_blank", "rel": "noopener noreferrer"}
        return [["a", link, *(children or [address])]] if _ADDRESS.match(address) else children
    if node.type == "inline" or node.hidden or depth > _DEEPEST:
        return children
    tag = f"h{min(6, int(node.tag[1]) + 2)}" if node.type == "heading" else node.tag  # below the page's own
    return [[tag, {"value": node.info} if node.type == "list_item" and node.info else {}, *children]]
